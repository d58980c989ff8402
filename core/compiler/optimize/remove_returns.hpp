#pragma once

#include "compiler/ir/statement.hpp"

namespace koine::compiler {

/// Turns `if (c) return; rest` into `if (c) {} else { rest }` in a body that gives no value.
/// Returns that are in loops, or that would nest too deep, stay.
void remove_returns(ir::Block& body);

}  // namespace koine::compiler
