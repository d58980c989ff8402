#include "support/os/process.hpp"

#include "support/formatted.hpp"
#include "support/os/windows/child.hpp"

namespace koine::os {

std::string ProcessResult::ending() const {
  if (timed_out) return "ran out of time";
  // The status of a process that has crashed is the exception's code.
  const auto code = static_cast<DWORD>(exit_status);
  if (code >> 28 == 0xC) return formatted("was ended by exception {:#010x}", code);
  return formatted("exited with status {}", exit_status);
}

ProcessResult run_process(std::span<const std::string> command, std::string_view input,
                          std::chrono::milliseconds patience) {
  return Child{command, Job::Kind::ordinary}.run(input, patience);
}

}  // namespace koine::os
