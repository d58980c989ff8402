#include "compiler/passes/add_entry_points.hpp"

#include <algorithm>

#include "compiler/ir/walk.hpp"
#include "compiler/passes/entry_builder.hpp"
#include "compiler/passes/interleave_work_items.hpp"
#include "compiler/passes/plan_coarsening.hpp"

namespace koine::compiler {
namespace {

using Query = ir::RangeQuery::Kind;

bool observes_groups(const ir::Function& kernel) {
  return kernel.synchronizes ||
         std::ranges::any_of(kernel.parameters, [](const ir::Variable* parameter) {
           const ir::Type* type = parameter->type;
           if (type->is_pointer()) return type->pointee.space == ir::Space::local;
           const auto* query = parameter->range_query();
           return query != nullptr && query->kind >= Query::local_id;
         });
}

bool asks_for_global_id(const ir::Function& kernel, unsigned dimension) {
  return std::ranges::any_of(kernel.parameters, [&](const ir::Variable* parameter) {
    return parameter->is_global_id(dimension);
  });
}

/// What is read through `restrict`, `constant` or a texture must not change from the moment that a
/// kernel starts, and the vendor's compiler may load it before any wait.
bool assumes_steady_memory(ir::Function& kernel) {
  bool assumes = std::ranges::any_of(kernel.parameters, [](const ir::Variable* parameter) {
    const std::optional<Parameter>& declared = parameter->declared_as;
    return (parameter->type->is_pointer() &&
            parameter->type->pointee.space == ir::Space::constant) ||
           (declared && declared->kind == Parameter::Kind::image);
  });
  for (ir::Function* function : ir::reachable_from({&kernel})) {
    ir::for_each_variable(*function,
                          [&](ir::Variable* variable) { assumes |= variable->is_restrict; });
  }
  return assumes;
}

class KernelEntries {
 public:
  KernelEntries(ir::Program& program, ir::Function& kernel, const Target& target)
      : program_{program}, kernel_{kernel}, target_{target}, locals_{program, kernel, target} {
    launchable_.description = {
        .observes_groups = observes_groups(kernel),
        .largest_group = locals_.largest_group(),
        .local_size = locals_.size(),
        .dynamic_local_size = locals_.is_dynamic() ? locals_.size() : 0,
        .payload_words = kernel.payload_words,
    };
  }

  LaunchableKernel add_all(const Options& options) && {
    may_start_early_ =
        target_.kernels_can_await && !options.debug_info && !assumes_steady_memory(kernel_);
    if (kernel_.role == ir::Function::Role::child) {
      add({.covers = Covers::child_regions});
      return std::move(launchable_);
    }
    const bool ignores_groups = !launchable_.description.observes_groups;
    if (ignores_groups) add_coarsened(options);
    add(whole_range(ignores_groups && target_.has_hardware_threads));
    add({.covers = Covers::region});
    return std::move(launchable_);
  }

 private:
  using Covers = module::EntryPoint::Covers;

  /// Testing a dimension that the kernel never asks about would cost every launch for a rare case.
  module::EntryPoint whole_range(bool is_padded) const {
    module::EntryPoint entry{.covers = Covers::whole_range};
    if (is_padded)
      entry.padded = {true, asks_for_global_id(kernel_, 1), asks_for_global_id(kernel_, 2)};
    return entry;
  }

  void add_coarsened(const Options& options) {
    if (!asks_for_global_id(kernel_, 0)) return;
    const Coarsening plan = plan_coarsening(kernel_, target_, options);
    if (plan.items_per_thread == 1) return;
    ir::Function* interleaved = interleave_work_items(program_, kernel_, plan.items_per_thread);
    if (interleaved == nullptr) return;
    module::EntryPoint entry = whole_range(true);
    entry.items_per_thread = plan.items_per_thread;
    entry.least_items = plan.least_items;
    add(std::move(entry), interleaved);
  }

  void add(module::EntryPoint entry, ir::Function* interleaved = nullptr) {
    entry.may_start_early = may_start_early_;
    ir::Function& function =
        build_entry_point(program_, {kernel_, interleaved, locals_}, target_, entry);
    program_.entry_points.push_back(&function);
    launchable_.entry_points.push_back(&function);
    launchable_.description.entry_points.push_back(std::move(entry));
  }

  ir::Program& program_;
  ir::Function& kernel_;
  const Target& target_;
  LocalLayout locals_;
  bool may_start_early_ = false;
  LaunchableKernel launchable_;
};

}  // namespace

std::vector<LaunchableKernel> add_entry_points(ir::Program& program, const Target& target,
                                               const Options& options) {
  std::vector<LaunchableKernel> kernels;
  kernels.reserve(program.kernels.size());
  for (ir::Function* kernel : program.kernels) {
    // Only then does the vendor's compiler see what each entry point knows.
    kernel->inlining = ir::Function::Inlining::always;
    kernels.push_back(KernelEntries{program, *kernel, target}.add_all(options));
  }
  return kernels;
}

}  // namespace koine::compiler
