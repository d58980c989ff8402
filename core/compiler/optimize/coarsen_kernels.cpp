#include "compiler/optimize/coarsen_kernels.hpp"

#include "compiler/analysis/range_use.hpp"
#include "compiler/optimize/interleave_work_items.hpp"
#include "compiler/optimize/plan_coarsening.hpp"

namespace koine::compiler {

CoarsenedKernels coarsen_kernels(ir::Program& program, const Target& target,
                                 const Options& options) {
  CoarsenedKernels coarsened;
  for (ir::Function* kernel : program.kernels) {
    if (kernel->role == ir::Function::Role::child || observes_groups(*kernel) ||
        !asks_for_global_id(*kernel, 0)) {
      continue;
    }
    const auto [items, least_items] = plan_coarsening(*kernel, target, options);
    if (items == 1) continue;
    if (ir::Function* interleaved = interleave_work_items(program, *kernel, items))
      coarsened[kernel] = {interleaved, items, least_items};
  }
  return coarsened;
}

}  // namespace koine::compiler
