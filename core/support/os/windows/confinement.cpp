#include "support/os/confinement.hpp"

#include "support/os/windows/standard_output.hpp"

#include <psapi.h>

#include <atomic>
#include <thread>

#include "support/os/limits_in_force.hpp"
#include "support/os/thread.hpp"

namespace koine::os {
namespace {

std::atomic_flag is_answering;

std::uint64_t resident_bytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  ::GetProcessMemoryInfo(::GetCurrentProcess(), &counters, sizeof counters);
  return counters.WorkingSetSize;
}

std::chrono::nanoseconds processor_time() {
  FILETIME creation{}, exit{}, kernel{}, user{};
  ::GetProcessTimes(::GetCurrentProcess(), &creation, &exit, &kernel, &user);
  const auto span_of = [](FILETIME time) {
    return std::chrono::nanoseconds{100 *
                                    (std::int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime)};
  };
  return span_of(kernel) + span_of(user);
}

/// The job object's own limits would end the process, or fail an allocation, with no answer.
[[noreturn]] void watch_budget() {
  for (;; ::Sleep(20)) {
    const LimitsInForce* limits = limits_in_force;
    if (limits == nullptr) continue;
    if (resident_bytes() > limits->budget.memory_bytes) {
      Confinement::answer_and_exit(limits->answers.out_of_memory);
    }
    if (processor_time() >= limits->budget.processor_time) {
      Confinement::answer_and_exit(limits->answers.out_of_time);
    }
  }
}

LONG WINAPI check_fault(EXCEPTION_POINTERS* fault) {
  const LimitsInForce* limits = limits_in_force;
  if (limits != nullptr && fault->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW) {
    Confinement::answer_and_exit(limits->answers.out_of_stack);
  }
  return EXCEPTION_CONTINUE_SEARCH;
}

}  // namespace

std::string Confinement::read_request() {
  std::string request;
  for (std::size_t used = 0;; used = request.size()) {
    if (!read_some(::GetStdHandle(STD_INPUT_HANDLE), request, 1U << 16)) {
      const DWORD error = ::GetLastError();
      throw_error(error, "cannot read the request");
    }
    if (request.size() == used) return request;
  }
}

void Confinement::run(std::size_t stack_bytes,
                      const std::function<std::string(Confinement&)>& work) {
  reserved_output();
  ::AddVectoredExceptionHandler(1, check_fault);
  std::thread{watch_budget}.detach();
  run_with_stack(stack_bytes, [&] {
    ULONG spare_stack = 64U << 10;
    ::SetThreadStackGuarantee(&spare_stack);
    Confinement confinement;
    answer_and_exit(work(confinement));
  });
  end_process(1);
}

void Confinement::answer_and_exit(std::string_view answer) {
  // Another thread is about to end the process.
  while (is_answering.test_and_set()) ::Sleep(INFINITE);
  end_process(write_all(reserved_output(), answer) ? 0 : 1);
}

void Confinement::limit(Budget budget, Answers answers) {
  put_in_force({budget, std::move(answers)});
}

}  // namespace koine::os
