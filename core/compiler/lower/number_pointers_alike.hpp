#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// For targets on which a generic pointer's integer carries its space. If the program has such an
/// integer, every private and local pointer's goes through a generic one, so that an object has one
/// address whichever pointer leads to it.
void number_pointers_alike(ir::Program& program);

}  // namespace koine::compiler
