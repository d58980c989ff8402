#pragma once

#include <string>
#include <vector>

#include "compiler/ir/program.hpp"
#include "compiler/library/library.hpp"

namespace koine::compiler {

/// Some OpenCL devices have no 64-bit atomics, or cannot order memory between work-groups. This
/// refuses a call that needs one of the `missing` extensions. Where the target stands for any
/// driver, it also has that driver's compiler refuse the program by name.
void require_device_features(ir::Program& program, ir::Function& function, Library& library,
                             const std::vector<std::string>& missing);

}  // namespace koine::compiler
