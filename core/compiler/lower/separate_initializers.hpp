#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// C++ forbids a jump past an initialiser, so before a label it becomes an assignment.
void separate_initializers(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
