#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Writes `a * b + c` within one expression as `fma`, unless `FP_CONTRACT` is off. Of two products
/// the left one is fused. Vendors' own fusing is turned off, so every target rounds alike.
void fuse_multiply_adds(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
