#pragma once

#include "compiler/ir/program.hpp"
#include "compiler/passes/local_layout.hpp"
#include "compiler/target.hpp"
#include "module/module.hpp"

namespace koine::compiler {

/// The function that launches `kernel` under the conditions in `entry`, whose slots it fills in.
ir::Function& build_entry_point(ir::Program& program, ir::Function& kernel,
                                const LocalLayout& locals, const Target& target,
                                module::EntryPoint& entry);

}  // namespace koine::compiler
