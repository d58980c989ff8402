#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// OpenCL C takes a shift's count modulo the width; in C++ a larger one is undefined.
void mask_shift_counts(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
