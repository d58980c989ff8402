#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "support/checks.hpp"
#include "support/environment.hpp"
#include "support/os/exec.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"
#include "support/os/process.hpp"
#include "support/os/windows/win32.hpp"

namespace koine::testing {

using Words = std::vector<std::string>;

/// No legacy code page has all of it, and the last letter takes two units of UTF-16.
inline const std::string foreign_name = "é ש 字 \xF0\x9F\x98\x80";
inline constexpr std::wstring_view foreign_name_in_utf16 = L"\u00E9 \u05E9 \u5B57 \U0001F600";

inline constexpr std::chrono::minutes patience{2};

/// A program or library that the build has put beside the tests.
inline std::string built(const char* file) {
  return os::text_of(os::path_of(os::own_binary_path()).replace_filename(file));
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != text.npos;
}

/// Sets it until the end of the scope.
class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_{name} {
    os::set_environment(name, value);
  }
  Variable(const Variable&) = delete;
  ~Variable() { os::set_environment(name_, before_); }

 private:
  const char* name_;
  std::string before_ = environment(name_).value_or("");
};

/// Works there until the end of the scope.
class WorkingFolder {
 public:
  explicit WorkingFolder(const std::string& path) {
    std::filesystem::current_path(os::path_of(path));
  }
  WorkingFolder(const WorkingFolder&) = delete;
  ~WorkingFolder() { ::SetCurrentDirectoryW(before_.c_str()); }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

}  // namespace koine::testing
