#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Takes the bodies from the user's functions that no kernel calls any more. They may hold what
/// could not be lowered.
void empty_unreached(ir::Program& program);

}  // namespace koine::compiler
