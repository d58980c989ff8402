#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Makes the generic pointers that `specialize_address_spaces` left into integers: the address,
/// with the space in the top two bits. Global addresses keep their bits, so the host can store
/// them.
void tag_generic_pointers(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
