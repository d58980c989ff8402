#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// In OpenCL C an integer division by zero, or one that overflows, gives some value and harms
/// nothing else. Vendors' compilers take it that neither happens, so the user's divisions become
/// calls of the library, which defines both.
void guard_divisions(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
