#pragma once

#include "compiler/ir/program.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

/// Does `as_type` by a cast where that is the same, and through a union where the language has no
/// other way. NVRTC before 12.3 has none, and no constants for infinities and NaNs either.
void lower_reinterpretation(ir::Program& program, ir::Function& function, const Target& target);

}  // namespace koine::compiler
