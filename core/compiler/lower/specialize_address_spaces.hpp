#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// For targets without generic pointers. Gives each generic pointer the named space that it always
/// points into, copying a function for each mix of spaces it is called with. Where the space varies
/// at run time, each access becomes a choice among the three, and the pointer stays generic.
void specialize_address_spaces(ir::Program& program);

}  // namespace koine::compiler
