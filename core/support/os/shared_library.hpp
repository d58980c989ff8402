#pragma once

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
  /// Opens it, or notes why not.
  void try_to_open(const std::string& name);
  void* address_of(const char* symbol) const;

  void* handle_ = nullptr;
  std::string variable_;
  std::string path_;
  std::vector<std::string> failures_;
  std::vector<std::string> missing_;
};

/// Whether the process already has the library of this soname.
bool is_library_loaded(const char* name);

/// The path of a library in the process whose file's name begins so, after any `lib`.
std::optional<std::string> loaded_library(const std::string& stem);

}  // namespace koine::os
