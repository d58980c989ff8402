#include "support/os/variables.hpp"

#include <cstdlib>

namespace koine::os {

std::optional<std::string> variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) return std::nullopt;
  return value;
}

}  // namespace koine::os
