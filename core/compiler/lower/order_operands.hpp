#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// C leaves open the order in which operands are evaluated, and vendors' compilers differ. Wherever
/// it could matter, this makes it left to right, but an assignment's right side first.
void order_operands(ir::Program& program);

}  // namespace koine::compiler
