#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Gives each function the ambient variables that it and its callees read, as its last parameters.
void pass_ambient_variables(ir::Program& program);

}  // namespace koine::compiler
