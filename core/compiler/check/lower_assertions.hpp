#pragma once

#include <set>

#include "compiler/check/check_sites.hpp"

namespace koine::compiler {

using FunctionSet = std::set<const ir::Function*>;

/// A failed `assert` is reported. As a statement it then leaves its function too, with zero, if
/// that is among those returned: it has no barrier or collective, which the rest of the group would
/// wait at, and gives no null pointer to a caller that has to go on.
FunctionSet lower_assertions(ir::Program& program, CheckSites& sites);

}  // namespace koine::compiler
