#pragma once

#include "compiler/ir/program.hpp"
#include "module/module.hpp"

namespace koine::compiler {

/// Turns `printf` into words appended to the print buffer, and gives the module the formats and
/// strings with which the host prints them. Refuses a call that cannot match its format.
void lower_printf(ir::Program& program, module::Module& module);

}  // namespace koine::compiler
