#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Rewrites `x op= y`, `++x` and `x++` as plain assignments wherever `is_wanted` says, evaluating
/// `x` once.
void expand_updates(ir::Program& program, ir::Function& function,
                    const std::function<bool(const ir::Expression&)>& is_wanted);

/// The same for one of the function's updates.
ir::Expression expanded_update(ir::Program& program, ir::Function& function, ir::Expression update);

/// Those that no target can take as they are: on `half`, `bool` and `void*`.
bool is_irregular_update(const ir::Expression& update);

}  // namespace koine::compiler
