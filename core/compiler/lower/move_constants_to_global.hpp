#pragma once

#include "compiler/ir/program.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

/// Makes every `constant` pointer a `global const` one, and the tables whose addresses are passed
/// around program-scope variables. Tables that are only indexed stay, as far as they fit.
///
/// It does so where a constant bank, which takes 64 KB, only a few arguments and on Mesa no
/// addresses, might not do; and where a table holds addresses that only Koine can fill in, such as
/// those of a cycle.
void move_constants_to_global(ir::Program& program, const Target& target);

}  // namespace koine::compiler
