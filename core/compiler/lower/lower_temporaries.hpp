#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Gives each unnamed object, such as a compound literal, a variable.
void lower_temporaries(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
