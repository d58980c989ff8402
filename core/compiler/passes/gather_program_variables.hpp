#pragma once

#include "compiler/ir/program.hpp"
#include "module/module.hpp"

namespace koine::compiler {

/// Moves the program-scope and static `global` variables into one buffer that the runtime keeps,
/// and makes the entry point that initialises it. Returns that, or null if they all start as zero.
ir::Function* gather_program_variables(ir::Program& program, module::Module& module);

}  // namespace koine::compiler
