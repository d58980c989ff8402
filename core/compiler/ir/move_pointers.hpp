#pragma once

#include <vector>

#include "compiler/ir/program.hpp"

namespace koine::compiler::ir {

/// Makes every pointer into `from` one into `to`: in these functions, in the static variables that
/// they use, and in all records. Objects stay where they are, so an address in `from` is converted,
/// unless it is only indexed.
void move_pointers(Program& program, const std::vector<Function*>& functions, Space from, Space to);

}  // namespace koine::compiler::ir
