#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Drops the branches that the library, written once for all types and spaces, does not take here.
void fold_constant_conditions(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
