#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// In OpenCL C a floating-point value that an integer cannot hold converts to some value and harms
/// nothing else. Vendors' compilers take it that none occurs, so the user's casts become calls of
/// the library's conversions, which saturate.
void saturate_casts(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
