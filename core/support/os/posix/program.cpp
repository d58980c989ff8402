#include "support/os/program.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>

namespace koine::os {
namespace {

std::string_view fault_message;
int fault_status = 1;
std::atomic_flag fault_is_reported;

void report_fault(int /*signal*/) {
  // Many work-items may fault at once.
  while (fault_is_reported.test_and_set()) ::pause();
  [[maybe_unused]] const ssize_t written =
      ::write(STDERR_FILENO, fault_message.data(), fault_message.size());
  ::_exit(fault_status);
}

}  // namespace

std::vector<std::string> arguments_of(int argc, char** argv) {
  return {argv + std::min(argc, 1), argv + argc};
}

int with_utf8_terminal(const std::function<int()>& main) { return main(); }

void exit_on_memory_fault(std::string_view message, int status) {
  fault_message = message;
  fault_status = status;
  struct sigaction action{};
  action.sa_handler = report_fault;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP}) ::sigaction(signal, &action, nullptr);
}

}  // namespace koine::os
