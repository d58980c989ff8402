#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// The format of `printf` and the immediate operands of assembly must be known, and vendors'
/// compilers find them by inlining. This puts them in place, from variables that never change and
/// through calls. A function is copied once for each set of such values that it is given.
void pass_literals_down(ir::Program& program);

}  // namespace koine::compiler
