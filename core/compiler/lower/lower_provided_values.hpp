#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Turns the library's requests for buffers, scratch and its ticket into ambient variables.
void lower_provided_values(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
