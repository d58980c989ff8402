#pragma once

#include <koine/koine.hpp>
#include <optional>
#include <string>
#include <vector>

#include "support/checks.hpp"
#include "support/os/process.hpp"

namespace koine::deployment {

using Words = std::vector<std::string>;

/// Sets a variable of the environment until the end of the scope.
class Variable {
 public:
  Variable(const char* name, const std::string& value);
  Variable(const Variable&) = delete;
  ~Variable();

 private:
  const char* name_;
  std::optional<std::string> before_;
};

inline constexpr const char* no_such_file = "/nonexistent/file";

/// Until the end of the scope, nothing can be compiled but by an OpenCL driver.
struct WithoutCompilers {
  Variable koine{"KOINE_COMPILER", no_such_file};
  Variable nvrtc{"KOINE_NVRTC_LIBRARY", no_such_file};
  Variable hiprtc{"KOINE_HIPRTC_LIBRARY", no_such_file};
};

/// Runs the `koine` command, with these settings (`NAME=VALUE`) added to the environment.
os::ProcessResult run_koine(const Words& arguments, const Words& settings = {});

/// Root ignores permissions. The programs that this process starts from now on do not.
void obey_permissions_in_children();

void check_says(const std::string& text, std::initializer_list<std::string_view> phrases);

/// A file of this folder.
std::string test_file(const std::string& name);

}  // namespace koine::deployment
