#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Cuts very deep expressions into steps. Fusing and lowering turn a long flat sum into nested
/// calls, and vendors' compilers stop at 256 brackets.
void limit_expression_depth(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
