#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// A function of Koine's headers whose name starts with `koine_probe_` asks something of the
/// device, and gives all work-items the same `bool`. A kernel that reaches one then asks once, at
/// its start, and goes on in a copy of itself in which the answer is a constant. So inner loops
/// have no test. `local` variables must have been hoisted, since the copies share them.
void split_on_probes(ir::Program& program);

}  // namespace koine::compiler
