#pragma once

#include "compiler/ir/program.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

/// Turns `to_global`, `to_local`, `to_private` and `get_fence` into tests and casts.
void lower_space_queries(ir::Program& program, ir::Function& function, const Target& target);

}  // namespace koine::compiler
