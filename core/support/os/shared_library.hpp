#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

namespace koine::os {

/// A library opened at run time. It is never closed: drivers leave threads and exit handlers
/// behind.
class SharedLibrary {
 public:
  /// Tries `names` in order, or only the value of `override_variable` if that is set.
  SharedLibrary(const char* override_variable, const std::vector<std::string>& names);

  explicit operator bool() const { return handle_ != nullptr; }

  /// The file that was loaded, with links resolved.
  const std::string& path() const { return path_; }

  /// One line for each location that failed, with the loader's reason.
  const std::vector<std::string>& failures() const { return failures_; }

  /// No location has such a file, as opposed to one that will not load.
  bool is_missing() const { return handle_ == nullptr && missing_.size() == failures_.size(); }

  /// Says that `what` could not be opened, every location tried, and how to name another.
  std::string explain_absence(const std::string& what) const;

  /// Null if the library lacks it.
  template <class Function>
  Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(address_of(symbol));
  }

 private:
  void* address_of(const char* symbol) const;

  void* handle_ = nullptr;
  std::string variable_;
  std::string path_;
  std::vector<std::string> failures_;
  std::vector<std::string> missing_;
};

/// Whether the process already has the library of this soname.
bool is_library_loaded(const char* name);

/// The path of a library in the process whose file's name begins so.
std::optional<std::string> loaded_library(const std::string& stem);

/// Where to look for a toolkit's library: under the folders that `root_variables` name, wherever
/// the system's loader looks, under `default_root`, and last under its versions, such as
/// `/opt/rocm-6.3.0`.
std::vector<std::string> library_locations(const std::vector<std::string>& files,
                                           std::initializer_list<const char*> root_variables,
                                           const std::string& default_root);

}  // namespace koine::os
