#include "support/os/thread.hpp"

#include <process.h>

#include <bit>
#include <cerrno>
#include <exception>

#include "support/os/windows/win32.hpp"

namespace koine::os {
namespace {

struct ThreadJob {
  const std::function<void()>& work;
  std::exception_ptr thrown;
};

unsigned WINAPI run_job(void* argument) {
  ThreadJob& job = *static_cast<ThreadJob*>(argument);
  try {
    job.work();
  } catch (...) {
    job.thrown = std::current_exception();
  }
  return 0;
}

}  // namespace

void run_with_stack(std::size_t bytes, const std::function<void()>& work) {
  ThreadJob job{work, nullptr};
  const Handle thread{
      std::bit_cast<HANDLE>(::_beginthreadex(nullptr, static_cast<unsigned>(bytes), run_job, &job,
                                             STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr))};
  if (!thread.is_open()) {
    throw std::system_error{errno, std::generic_category(), "cannot start a thread"};
  }
  ::WaitForSingleObject(thread.get(), INFINITE);
  if (job.thrown) std::rethrow_exception(job.thrown);
}

int process_id() { return static_cast<int>(::GetCurrentProcessId()); }

unsigned usable_processors() {
  DWORD_PTR allowed = 0;
  DWORD_PTR all = 0;
  ::GetProcessAffinityMask(::GetCurrentProcess(), &allowed, &all);
  // There is no mask for a process whose threads span several groups of processors.
  return allowed != 0 ? std::popcount(allowed) : ::GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

}  // namespace koine::os
