// `koine run --check races`: `KOINE_CHECK`, with a range that must be checked whole.

#include <ostream>

#include "cli/command.hpp"
#include "cli/kernel_run.hpp"

namespace koine::cli {
namespace {

/// Oclgrind sees no race between two launches, and a short last group would take a second one.
void check_is_one_launch(const Range& range) {
  for (std::size_t d = 0; d < range.dimensions(); ++d) {
    const std::uint64_t global = range.global_size()[d], local = range.local_size()[d];
    if (global % local == 0) continue;
    throw UsageError{formatted(
        "--check races needs one launch, but this range would be split: the global size {} is no "
        "multiple of the local size {}",
        global, local)};
  }
}

}  // namespace

void find_races(const RunPlan& plan, const Streams& streams) {
  if (plan.invocation.compare)
    throw UsageError{"--check races runs on Oclgrind alone: leave out --compare"};
  const KernelRun run{plan, Device::select(plan.invocation.backend, plan.invocation.device)};
  streams.err << run.warnings();
  check_is_one_launch(run.kernel().with_local_size(plan.range));
  run.launch(plan.range, streams.out);
  if (races_found() != 0)
    throw DataError{"the kernel has failed the check, so its results are left out"};
  run.deliver(streams.out);
}

}  // namespace koine::cli
