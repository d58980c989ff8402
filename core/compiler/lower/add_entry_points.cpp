#include "compiler/lower/add_entry_points.hpp"

#include <algorithm>

#include "compiler/analysis/range_use.hpp"
#include "compiler/analysis/statement_facts.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/entry_builder.hpp"

namespace koine::compiler {
namespace {

/// What is read through `restrict`, `constant`, a texture or assembly must not change from the
/// moment that a kernel starts, and the vendor's compiler may load it before any wait.
bool assumes_steady_memory(ir::Function& kernel) {
  bool assumes = std::ranges::any_of(kernel.parameters, [](const ir::Variable* parameter) {
    const std::optional<Parameter>& declared = parameter->declared_as;
    return (parameter->type->is_pointer() &&
            parameter->type->pointee.space == ir::Space::constant) ||
           (declared && declared->kind == Parameter::Kind::image);
  });
  for (ir::Function* function : ir::reachable_from({&kernel})) {
    assumes |= function->is_vendor_code;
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
        .has_loops = std::ranges::any_of(ir::reachable_from({&kernel}),
                                         [](ir::Function* function) {
                                           return find_statement<ir::Loop>(function->body) !=
                                                  nullptr;
                                         }),
    };
  }

  LaunchableKernel add_all(const CoarsenedKernels& coarsened, const Options& options) && {
    may_start_early_ =
        target_.kernels_can_await && !options.debug_info && !assumes_steady_memory(kernel_);
    if (kernel_.role == ir::Function::Role::child) {
      add({});
      return std::move(launchable_);
    }
    const bool ignores_groups = !launchable_.description.observes_groups;
    if (const auto found = coarsened.find(&kernel_); found != coarsened.end())
      add_coarsened(found->second);
    add(whole_range(ignores_groups && target_.has_hardware_threads));
    add({});
    return std::move(launchable_);
  }

 private:
  using Kind = module::Condition::Kind;

  /// Testing a dimension that the kernel never asks about would cost every launch for a rare case.
  module::Variant whole_range(bool is_padded) const {
    module::Variant entry{.conditions = {{Kind::whole_range}}};
    if (is_padded)
      entry.padded = {true, asks_for_global_id(kernel_, 1), asks_for_global_id(kernel_, 2)};
    return entry;
  }

  void add_coarsened(const CoarsenedKernel& coarsened) {
    module::Variant entry = whole_range(true);
    entry.items_per_thread = coarsened.items_per_thread;
    if (coarsened.least_items != 0) {  // First, as it is the quicker to test.
      entry.conditions.insert(entry.conditions.begin(), {Kind::least_items, coarsened.least_items});
    }
    coarsened.function->inlining = ir::Function::Inlining::always;
    add(std::move(entry), coarsened.function);
  }

  void add(module::Variant entry, ir::Function* interleaved = nullptr) {
    entry.may_start_early = may_start_early_;
    ir::Function& function =
        build_entry_point(program_, {kernel_, interleaved, locals_}, target_, entry);
    program_.entry_points.push_back(&function);
    launchable_.entry_points.push_back(&function);
    launchable_.description.variants.push_back(std::move(entry));
  }

  ir::Program& program_;
  ir::Function& kernel_;
  const Target& target_;
  LocalLayout locals_;
  bool may_start_early_ = false;
  LaunchableKernel launchable_;
};

}  // namespace

std::vector<LaunchableKernel> add_entry_points(ir::Program& program,
                                               const CoarsenedKernels& coarsened,
                                               const Target& target, const Options& options) {
  std::vector<LaunchableKernel> kernels;
  kernels.reserve(program.kernels.size());
  for (ir::Function* kernel : program.kernels) {
    // Only then does the vendor's compiler see what each entry point knows.
    kernel->inlining = ir::Function::Inlining::always;
    kernels.push_back(KernelEntries{program, *kernel, target}.add_all(coarsened, options));
  }
  return kernels;
}

const ir::Function& add_entry_point(ir::Program& program, ir::Function& rewritten,
                                    module::Variant& variant, const Target& target) {
  rewritten.inlining = ir::Function::Inlining::always;
  variant.conditions = {{module::Condition::Kind::whole_range}};
  variant.may_start_early = target.kernels_can_await && !assumes_steady_memory(rewritten);
  const LocalLayout locals{program, rewritten, target};
  program.entry_points.push_back(
      &build_entry_point(program, {rewritten, nullptr, locals, true}, target, variant));
  return *program.entry_points.back();
}

}  // namespace koine::compiler
