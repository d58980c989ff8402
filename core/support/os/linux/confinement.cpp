#include "support/os/confinement.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <system_error>

#include "support/os/limits_in_force.hpp"
#include "support/os/thread.hpp"

namespace koine::os {
namespace {

std::atomic_flag is_answering;
int answer_descriptor = STDOUT_FILENO;
int memory_status_descriptor = -1;
std::uintptr_t stack_end = 0;

/// Sanitizers take several times the memory and time of the work itself.
#ifdef __SANITIZE_ADDRESS__
constexpr unsigned allowance = 8;
#else
constexpr unsigned allowance = 1;
#endif

/// Resident memory is what counts: compilers reserve far more address space than they use. The peak
/// that `getrusage` gives will not do, since it starts at the parent's. Safe in a signal handler.
std::uint64_t resident_bytes() {
  std::array<char, 128> text{};
  const ssize_t size = pread(memory_status_descriptor, text.data(), text.size(), 0);
  const char* begin = text.data();
  const char* end = begin + std::max<ssize_t>(size, 0);
  const char* second_field = std::find(begin, end, ' ');
  std::uint64_t pages = 0;
  if (second_field != end) std::from_chars(second_field + 1, end, pages);
  return pages * static_cast<std::uint64_t>(getpagesize());
}

void check_budget(int /*signal*/) {
  const LimitsInForce* limits = limits_in_force;
  rusage usage{};
  if (limits == nullptr || getrusage(RUSAGE_SELF, &usage) != 0 || is_answering.test()) return;
  if (resident_bytes() > limits->budget.memory_bytes * allowance) {
    Confinement::answer_and_exit(limits->answers.out_of_memory);
  }
  if (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec >=
      limits->budget.processor_time.count() * allowance) {
    Confinement::answer_and_exit(limits->answers.out_of_time);
  }
}

/// Any other fault happens again on return, and then ends the process as usual.
void check_fault(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  constexpr std::uintptr_t margin = 1U << 20;
  const auto address = reinterpret_cast<std::uintptr_t>(fault->si_addr);
  const LimitsInForce* limits = limits_in_force;
  if (limits != nullptr && address + margin > stack_end && address < stack_end + margin) {
    Confinement::answer_and_exit(limits->answers.out_of_stack);
  }
}

void watch_this_thread(std::size_t stack_bytes) {
  static std::array<char, std::size_t{64} << 10> spare_stack;
  stack_end = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - stack_bytes;
  const stack_t spare{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
  sigaltstack(&spare, nullptr);

  struct sigaction on_fault{};
  on_fault.sa_sigaction = check_fault;
  on_fault.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  sigaction(SIGSEGV, &on_fault, nullptr);

  struct sigaction on_tick{};
  on_tick.sa_handler = check_budget;
  on_tick.sa_flags = SA_RESTART | SA_ONSTACK;
  sigaction(SIGPROF, &on_tick, nullptr);
  constexpr timeval tick{.tv_usec = 20'000};
  const itimerval ticks{tick, tick};
  setitimer(ITIMER_PROF, &ticks, nullptr);
}

}  // namespace

std::string Confinement::read_request() {
  std::string request;
  std::array<char, 1U << 16> chunk;
  for (ssize_t count = 0; (count = read(STDIN_FILENO, chunk.data(), chunk.size())) != 0;) {
    if (count > 0) request.append(chunk.data(), static_cast<std::size_t>(count));
    if (count < 0 && errno != EINTR) throw std::system_error{errno, std::generic_category()};
  }
  return request;
}

void Confinement::run(std::size_t stack_bytes,
                      const std::function<std::string(Confinement&)>& work) {
  // A compiler only grows, so its heap is one, and grows in large steps.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 16 << 20);
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  memory_status_descriptor = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  answer_descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  run_with_stack(stack_bytes, [&] {
    watch_this_thread(stack_bytes);
    Confinement confinement;
    answer_and_exit(work(confinement));
  });
  _exit(1);
}

void Confinement::answer_and_exit(std::string_view answer) {
  // Another thread is about to end the process.
  if (is_answering.test_and_set()) {
    for (;;) pause();
  }
  while (!answer.empty()) {
    const ssize_t count = write(answer_descriptor, answer.data(), answer.size());
    if (count < 0 && errno != EINTR) _exit(1);
    if (count > 0) answer.remove_prefix(static_cast<std::size_t>(count));
  }
  // The host need not wait while this process's memory is freed.
  shutdown(answer_descriptor, SHUT_WR);
  _exit(0);
}

void Confinement::limit(Budget budget, Answers answers) {
  put_in_force({budget, std::move(answers)});
}

}  // namespace koine::os
