#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// NVIDIA's compiler takes `flag ? a : b` to be based on `a` alone if that is `restrict`, and then
/// misses what is written through it to `b`. So this takes `restrict` from every pointer that may
/// meet another in one variable or expression.
void unrestrict_merged_pointers(ir::Program& program);

}  // namespace koine::compiler
