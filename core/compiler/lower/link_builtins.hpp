#pragma once

#include "compiler/ir/program.hpp"
#include "compiler/library/library.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

/// Resolves each call of a built-in, by the rules in core/builtins/library.h, or refuses it by
/// name. The functions that this adds to the program have yet to be lowered.
void link_builtins(ir::Program& program, ir::Function& function, Library& library,
                   const Target& target, const Options& options);

}  // namespace koine::compiler
