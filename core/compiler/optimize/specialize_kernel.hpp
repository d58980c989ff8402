#pragma once

#include <optional>
#include <span>

#include "compiler/analysis/behaviour.hpp"
#include "compiler/optimize/obstacle.hpp"
#include "module/specialization.hpp"

namespace koine::compiler {

/// Null if there is no such fact.
const module::Fact* find_fact(std::span<const module::Fact> facts, module::Fact::Kind kind,
                              std::uint32_t index);

/// Gives a kernel without labels the integers, sizes and formats that the facts state, as
/// constants.
///
/// A vendor's compiler may round `x / 3.0f` or `exp(2.0f)` otherwise than the device, so whatever
/// these constants could settle is hidden from it again where it reaches such an operation. If that
/// cannot be done, the kernel is of no further use.
std::optional<Obstacle> specialize_kernel(ir::Program& program, ir::Function& kernel,
                                          std::span<const module::Fact> facts,
                                          Behaviours& behaviours);

}  // namespace koine::compiler
