#include "support/os/fork.hpp"

#include <pthread.h>

namespace koine::os {

Birthplace::Birthplace() : depth_{current_depth} {
  [[maybe_unused]] static const int status =
      ::pthread_atfork(nullptr, nullptr, [] { ++current_depth; });
}

std::mutex& table_mutex() {
  static constinit std::mutex mutex;
  [[maybe_unused]] static const int status =
      ::pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });
  return mutex;
}

}  // namespace koine::os
