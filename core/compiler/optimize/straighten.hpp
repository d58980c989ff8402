#pragma once

#include "compiler/analysis/behaviour.hpp"

namespace koine::compiler {

/// Gives a function without labels the form that the optimiser's other passes expect. A load that a
/// statement always makes becomes a declaration of its own, and a store stores a variable. Scopes,
/// short functions and copies of small structs are opened up, and a loop's start comes before the
/// loop. Switches stay as they are.
void straighten(ir::Program& program, ir::Function& function, Behaviours& behaviours);

/// The place in memory if the statement is such a load, or such a store; else null.
ir::Expression* loaded_place(ir::Statement& statement);
ir::Expression* stored_place(ir::Statement& statement);

}  // namespace koine::compiler
