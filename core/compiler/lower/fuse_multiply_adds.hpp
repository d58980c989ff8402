#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Writes `a * b + c` within one expression as `fma`, unless `FP_CONTRACT` is off. Of two products
/// the left one is fused. Vendors' own fusing is turned off, so every target rounds alike.
void fuse_multiply_adds(ir::Program& program, ir::Function& function);

/// A sum or a difference, or such an update, into which a product may be fused.
bool is_fusable_sum(const ir::Expression& node);
/// The product in such a sum's term, `a * b` or `-(a * b)`, if it may be fused.
ir::Expression* fusable_product(ir::Expression& term);

}  // namespace koine::compiler
