#pragma once

#include "compiler/passes/lower_assertions.hpp"

namespace koine::compiler {

/// After the checks. The zeros that a failure leaves could keep a loop from ending, or be taken for
/// an address, and then nothing would be reported. So a work-item counts its failures, and gives up
/// at a failed `assert` or after many failed accesses. It then leaves every loop that is not
/// plainly counted, and after a call that asserts it leaves those of `leavers` too, touching no
/// memory.
void stop_failed_items(ir::Program& program, const CheckSites& sites, const FunctionSet& leavers);

}  // namespace koine::compiler
