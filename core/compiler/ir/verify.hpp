#pragma once

#include <string_view>

#include "compiler/ir/program.hpp"

namespace koine::compiler::ir {

/// Checks what expression.hpp and statement.hpp promise of a function's tree, and that it declares
/// the variables it names. A broken promise is reported as a bug in `pass`.
void verify(Function& function, std::string_view pass);

/// Checks that nothing is left that no target's language has.
void verify_lowered(Function& function);

}  // namespace koine::compiler::ir
