#pragma once

#include <span>
#include <vector>

#include "module/specialization.hpp"
#include "runtime/command/launch.hpp"

namespace koine::detail {

using Facts = std::vector<module::Fact>;

/// All that the optimiser could use of a launch.
Facts facts_of(const CheckedLaunch& launch);

bool all_hold(std::span<const module::Fact> facts, const CheckedLaunch& launch);

/// Drops those that are not true of this launch too.
void keep_true_facts(Facts& facts, const CheckedLaunch& launch);

}  // namespace koine::detail
