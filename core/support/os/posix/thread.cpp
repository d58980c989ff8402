#include "support/os/thread.hpp"

#include <pthread.h>
#include <unistd.h>

#include <exception>
#include <system_error>

namespace koine::os {

void run_with_stack(std::size_t bytes, const std::function<void()>& work) {
  struct Job {
    const std::function<void()>& work;
    std::exception_ptr thrown;
  } job{work, nullptr};
  const auto run = [](void* argument) -> void* {
    Job& own = *static_cast<Job*>(argument);
    try {
      own.work();
    } catch (...) {
      own.thrown = std::current_exception();
    }
    return nullptr;
  };

  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, bytes);
  pthread_t thread{};
  const int failure = ::pthread_create(&thread, &attributes, run, &job);
  ::pthread_attr_destroy(&attributes);
  if (failure != 0) {
    throw std::system_error{failure, std::generic_category(), "cannot start a thread"};
  }
  ::pthread_join(thread, nullptr);
  if (job.thrown) std::rethrow_exception(job.thrown);
}

int process_id() { return ::getpid(); }

}  // namespace koine::os
