#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// For a race detector, which knows only the line of an access. Each of the user's lines gets its
/// own copy of the built-ins that it calls, if they can reach memory or a barrier, and every
/// statement of a copy stands on that line, in a file named `<BUILT-IN>FILE`.
void place_builtins_at_calls(ir::Program& program);

}  // namespace koine::compiler
