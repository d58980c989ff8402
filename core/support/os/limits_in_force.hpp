#pragma once

// What the systems' confinements have in common.

#include <atomic>
#include <forward_list>

#include "support/os/confinement.hpp"

namespace koine::os {

struct LimitsInForce {
  Confinement::Budget budget;
  Confinement::Answers answers;
};

/// Null until there are any.
inline std::atomic<const LimitsInForce*> limits_in_force = nullptr;

/// Signal handlers and other threads read them, so limits that are replaced are never freed.
inline void put_in_force(LimitsInForce limits) {
  static std::forward_list<LimitsInForce> all;
  limits_in_force = &all.emplace_front(std::move(limits));
}

}  // namespace koine::os
