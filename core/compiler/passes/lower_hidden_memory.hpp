#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Turns the library's requests for the print buffer and for scratch into ambient variables.
void lower_hidden_memory(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
