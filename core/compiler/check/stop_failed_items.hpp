#pragma once

#include "compiler/check/lower_assertions.hpp"

namespace koine::compiler {

/// After the checks. The zeros that a failure leaves could keep a loop from ending, or be taken for
/// an address, and then nothing would be reported. So a work-item that has failed is allowed only
/// so many more turns of the loops that are not plainly counted. A failed `assert` uses them all
/// up, and after the call that made it the work-item leaves those of `leavers`, touching no more
/// memory.
void stop_failed_items(ir::Program& program, const CheckSites& sites, const FunctionSet& leavers);

}  // namespace koine::compiler
