#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// A GPU's OpenCL driver takes only a few `constant` arguments, of 64 KB in all. If a kernel has
/// one, every `constant` pointer becomes a `global const` one, and the tables whose addresses are
/// passed around become program-scope variables. Tables that are only indexed stay.
void move_constants_to_global(ir::Program& program);

}  // namespace koine::compiler
