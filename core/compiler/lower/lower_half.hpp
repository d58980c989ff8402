#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Turns every operation on `half` into a call of the library. What is left only moves its bits.
void lower_half(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
