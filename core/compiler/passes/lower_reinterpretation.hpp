#pragma once

#include "compiler/ir/program.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

/// Does `as_type` by a cast where that is the same, and through a union where OpenCL C has no
/// `as_type` for the types.
void lower_reinterpretation(ir::Program& program, ir::Function& function, const Target& target);

}  // namespace koine::compiler
