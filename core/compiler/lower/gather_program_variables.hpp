#pragma once

#include "compiler/ir/program.hpp"
#include "module/module.hpp"

namespace koine::compiler {

/// Moves the program-scope and static `global` variables into one buffer that the runtime keeps,
/// and says how it starts. Returns the entry point that stores the addresses in it, if there are
/// any.
ir::Function* gather_program_variables(ir::Program& program, module::Module& module);

}  // namespace koine::compiler
