#pragma once

#include <optional>
#include <string>

#include "support/os/variables.hpp"

namespace koine {

/// A variable that is set to nothing counts as unset.
inline std::optional<std::string> environment(const char* name) {
  std::optional<std::string> value = os::variable(name);
  if (value && value->empty()) value.reset();
  return value;
}

}  // namespace koine
