#pragma once

#include <vector>

#include "compiler/ir/program.hpp"
#include "compiler/target.hpp"
#include "module/module.hpp"

namespace koine::compiler {

/// A function that does several work-items of a kernel: see `interleave_work_items`.
struct CoarsenedKernel {
  ir::Function* function = nullptr;
  std::uint32_t items_per_thread = 1;
  std::uint64_t least_items = 0;  ///< Smaller ranges would leave the device part empty.
};
using CoarsenedKernels = std::map<const ir::Function*, CoarsenedKernel>;

/// A kernel as the runtime will see it, but for its signature and its entry points' names.
struct LaunchableKernel {
  module::Kernel description;
  std::vector<const ir::Function*> entry_points;  ///< One for each variant.
};

/// Makes the functions that the driver launches. Each receives the kernel's arguments and the
/// hidden parameters it needs, gives the ambient variables their values, and calls the kernel.
std::vector<LaunchableKernel> add_entry_points(ir::Program& program,
                                               const CoarsenedKernels& coarsened,
                                               const Target& target, const Options& options);

/// The same for a function that the optimiser has made of a kernel, to cover a whole range. If the
/// variant is `padded`, the function drops the extra threads by itself.
const ir::Function& add_entry_point(ir::Program& program, ir::Function& rewritten,
                                    module::Variant& variant, const Target& target);

}  // namespace koine::compiler
