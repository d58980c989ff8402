#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Turns `get_global_id` and its kin into ambient variables, so that each entry point can answer
/// them in its own way.
void lower_work_item_queries(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
