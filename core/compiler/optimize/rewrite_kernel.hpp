#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/ir/program.hpp"
#include "compiler/optimize/regroup_ids.hpp"
#include "compiler/target.hpp"
#include "module/module.hpp"
#include "module/specialization.hpp"

namespace koine::compiler {

struct RewrittenKernel {
  ir::Function* function = nullptr;  ///< For an entry point to call.
  module::Rewrite rewrite;
  /// The groups of threads to time it in. None: the launch's own.
  std::vector<GroupSize> group_sizes;
};

struct Rewriting {
  std::vector<RewrittenKernel> kernels;  ///< The most rewritten first.
  std::vector<std::string> obstacles;
};

/// The optimiser: other ways to run a kernel where the facts hold. If it has no data races, each
/// gives the same bits. Its built-ins are linked, and its ambient variables are its parameters.
Rewriting rewrite_kernel(ir::Program& program, ir::Function& kernel,
                         std::span<const module::Fact> facts, const Target& target,
                         const Options& options);

/// Its `rewrite`, once for each group size.
std::vector<module::Rewrite> launches_of(const RewrittenKernel& kernel);

}  // namespace koine::compiler
