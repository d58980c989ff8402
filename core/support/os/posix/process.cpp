#include "support/os/process.hpp"

#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "support/formatted.hpp"
#include "support/os/posix/child.hpp"

namespace koine::os {

std::string ProcessResult::ending() const {
  if (timed_out) return "ran out of time";
  if (signal != 0) return formatted("was ended by signal {} ({})", signal, ::strsignal(signal));
  return formatted("exited with status {}", exit_status);
}

ProcessResult run_process(std::span<const std::string> command, std::string_view input,
                          std::chrono::milliseconds patience) {
  std::optional<Streams> streams{std::in_place};
  const pid_t child = spawn(command, Child::ordinary, streams->their_ends());
  streams->close_their_ends();

  ProcessResult result;
  std::optional<int> status;
  // The child's ends of the streams may outlive it, in a process that another thread has forked
  // meanwhile. So they are read only until it has ended and they are empty.
  while (streams->has_output() || streams->has_errors()) {
    if (streams->waited() >= patience && !status) {
      result.timed_out = true;
      ::kill(child, SIGKILL);
      break;
    }
    if (streams->exchange(input, result, !status)) continue;
    if (status) break;
    status = reap(child, WNOHANG);
  }

  streams.reset();
  note_ending(status ? *status : reap(child, 0).value_or(0), result);
  return result;
}

}  // namespace koine::os
