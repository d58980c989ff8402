#include "support/os/fork.hpp"

namespace koine::os {

// There is no `fork`, so nothing is ever inherited.
Birthplace::Birthplace() : depth_{0} {}

std::mutex& table_mutex() {
  static auto& mutex = *new std::mutex;
  return mutex;
}

}  // namespace koine::os
