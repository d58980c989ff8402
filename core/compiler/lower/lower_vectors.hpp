#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Leaves vectors as mere structs: built from scalars, copied whole, and accessed one lane at a
/// time.
void lower_vectors(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
