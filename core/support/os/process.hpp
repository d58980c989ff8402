#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>

namespace koine::os {

struct ProcessResult {
  std::string output;
  std::string errors;
  int exit_status = 0;  ///< Also 0 where the calling program reaps or ignores its children itself.
  int signal = 0;       ///< That ended it, or 0.
  bool timed_out = false;

  /// Such as "was ended by signal 9 (Killed)".
  std::string ending() const;
};

/// Runs the program `command[0]`, with no shell, and collects what it writes. It is killed after
/// `patience`, which leaves out time that this process spends stopped. No signal reaches the
/// caller. Throws `std::system_error` if it cannot be started.
ProcessResult run_process(std::span<const std::string> command, std::string_view input,
                          std::chrono::milliseconds patience);

}  // namespace koine::os
