#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Replaces each `local` variable with an ambient pointer, leaving its storage to the entry point.
/// Kernels are then ordinary functions.
void hoist_local_variables(ir::Program& program);

}  // namespace koine::compiler
