#pragma once

#include "compiler/ir/program.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

/// Does `as_type` through a union wherever the target has no such operator for the types.
void lower_reinterpretation(ir::Program& program, ir::Function& function, const Target& target);

}  // namespace koine::compiler
