#pragma once

#include <vector>

#include "compiler/ir/program.hpp"
#include "compiler/target.hpp"
#include "module/module.hpp"

namespace koine::compiler {

/// A kernel as the runtime will see it, but for its signature and its entry points' names.
struct LaunchableKernel {
  module::Kernel description;
  std::vector<const ir::Function*> entry_points;  ///< One for each of the description's.
};

/// Makes the functions that the driver launches. Each receives the kernel's arguments and the
/// hidden parameters it needs, gives the ambient variables their values, and calls the kernel.
std::vector<LaunchableKernel> add_entry_points(ir::Program& program, const Target& target,
                                               const Options& options);

}  // namespace koine::compiler
