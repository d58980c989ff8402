#pragma once

#include <cstdint>
#include <optional>
#include <set>

#include "compiler/analysis/behaviour.hpp"

namespace koine::compiler {

/// The positions of the parameters through which a kernel, or anything that it calls, may write.
/// Unset if that cannot be told: it keeps a pointer in memory, or turns one into a number or back.
std::optional<std::set<std::uint32_t>> written_arguments(ir::Function& kernel,
                                                         Behaviours& behaviours);

}  // namespace koine::compiler
