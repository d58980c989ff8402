#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// C++ cannot copy a volatile struct or vector, so this copies it piece by piece.
void lower_volatile_copies(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
