#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Sets `synchronizes` on the functions that reach a barrier or a collective, before the built-ins
/// are linked.
void mark_synchronizing(ir::Program& program);

}  // namespace koine::compiler
