#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// C lets a function end without the result that its caller ignores, and OpenCL C lets a vector be
/// used with only some lanes set. C++ compilers treat both as unreachable, so zeros stand in.
void supply_missing_values(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
