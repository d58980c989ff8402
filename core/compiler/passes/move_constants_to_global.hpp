#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// A GPU's OpenCL driver takes only a few `constant` arguments, and 64 KB of constants in all. If a
/// kernel has such an argument or the tables are too large, every `constant` pointer becomes a
/// `global const` one, and the tables whose addresses are passed around become program-scope
/// variables. Tables that are only indexed stay, as far as they fit.
void move_constants_to_global(ir::Program& program);

}  // namespace koine::compiler
