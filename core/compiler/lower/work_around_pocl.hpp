#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// PoCL tells LLVM that its loop over work-items has no dependences. The vectoriser then joins
/// strided accesses, such as those to the members of `p[i]`, even across a store of the same
/// work-item to the same bytes. This keeps it from vectorising a function in which that could
/// happen. The built-ins that it adds have yet to be linked.
void keep_strided_accesses_in_order(ir::Program& program);

}  // namespace koine::compiler
