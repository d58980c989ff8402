#pragma once

#include <algorithm>
#include <array>

#include "support/environment.hpp"
#include "support/text.hpp"

namespace koine {

/// `0`, `no`, `off` and `false`, in any letter case, are off, and any other word is on.
inline bool is_switched_on(const char* variable, bool if_unset) {
  const std::string word = lower_case(trimmed(environment(variable).value_or("")));
  constexpr std::array offs{"0", "no", "off", "false"};
  return word.empty() ? if_unset : std::ranges::count(offs, word) == 0;
}

}  // namespace koine
