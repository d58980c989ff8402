#pragma once

#include "compiler/lower/add_entry_points.hpp"
#include "compiler/options.hpp"

namespace koine::compiler {

/// For each kernel where it pays, a function that does several work-items at once.
CoarsenedKernels coarsen_kernels(ir::Program& program, const Target& target,
                                 const Options& options);

}  // namespace koine::compiler
