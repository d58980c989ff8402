#include "compiler/translate.hpp"

#include "compiler/describe_kernel.hpp"
#include "compiler/emit/emit.hpp"
#include "compiler/frontend/frontend.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/library/library.hpp"
#include "compiler/passes/add_entry_points.hpp"
#include "compiler/passes/check_bounds.hpp"
#include "compiler/passes/expand_updates.hpp"
#include "compiler/passes/fold_constant_conditions.hpp"
#include "compiler/passes/fuse_multiply_adds.hpp"
#include "compiler/passes/gather_program_variables.hpp"
#include "compiler/passes/hoist_local_variables.hpp"
#include "compiler/passes/limit_expression_depth.hpp"
#include "compiler/passes/link_builtins.hpp"
#include "compiler/passes/lower_assertions.hpp"
#include "compiler/passes/lower_half.hpp"
#include "compiler/passes/lower_printf.hpp"
#include "compiler/passes/lower_provided_values.hpp"
#include "compiler/passes/lower_reinterpretation.hpp"
#include "compiler/passes/lower_space_queries.hpp"
#include "compiler/passes/lower_temporaries.hpp"
#include "compiler/passes/lower_vectors.hpp"
#include "compiler/passes/lower_volatile_copies.hpp"
#include "compiler/passes/lower_work_item_queries.hpp"
#include "compiler/passes/mark_synchronizing.hpp"
#include "compiler/passes/mask_shift_counts.hpp"
#include "compiler/passes/merge_bounds_tests.hpp"
#include "compiler/passes/move_constants_to_global.hpp"
#include "compiler/passes/pass_ambient_variables.hpp"
#include "compiler/passes/place_builtins_at_calls.hpp"
#include "compiler/passes/separate_initializers.hpp"
#include "compiler/passes/specialize_address_spaces.hpp"
#include "compiler/passes/stop_failed_items.hpp"
#include "compiler/passes/tag_generic_pointers.hpp"
#include "compiler/warnings/portability.hpp"

namespace koine::compiler {
namespace {

class Translation {
 public:
  Translation(const Options& options, const Target& target)
      : options_{options}, target_{target}, library_{program_, target.intrinsics} {}

  module::Module run(const module::Request& request) {
    const Frontend& frontend = frontend_.emplace(request);
    module_.dependencies = frontend.dependencies();
    module_.warnings = frontend.warnings();
    if (request.stage == module::Request::Stage::parse) return std::move(module_);
    frontend.import_kernels(program_);
    mark_synchronizing(program_);
    if (options_.warns_of_portability) {
      warn_of_demands(program_);
      warn_of_divergent_barriers(program_);
      warn_of_lock_step(program_);
      module_.warnings = frontend.warnings();
    }
    std::vector<Signature> signatures;
    signatures.reserve(program_.kernels.size());
    for (const ir::Function* kernel : program_.kernels)
      signatures.push_back(describe_kernel(*kernel));
    dump("parsing");

    lower_printf(program_, module_);  // Before the library adds strings of its own.
    add_checks();
    lower_builtins();
    dump("the built-ins");

    if (!is_cpp() && target_.has_hardware_threads) move_constants_to_global(program_);
    const ir::Function* initializer = gather_program_variables(program_, module_);
    if (!is_cpp()) lower_generic_pointers();  // While `local` arrays are plainly not null.
    hoist_local_variables(program_);
    pass_ambient_variables(program_);
    std::vector<LaunchableKernel> kernels = add_entry_points(program_, target_, options_);
    lower_builtins();  // Entry points ask the hardware where they are.
    dump("memory and entry points");

    for (ir::Function* function : ir::reachable(program_)) lower_to_language(*function);

    if (options_.checks_races) place_builtins_at_calls(program_);

    Emitted emitted = emit(program_, target_, options_);
    for (std::size_t k = 0; k < kernels.size(); ++k) {
      module::Kernel& kernel = kernels[k].description;
      kernel.signature = std::move(signatures[k]);
      for (std::size_t i = 0; i < kernel.entry_points.size(); ++i) {
        kernel.entry_points[i].symbol = emitted.symbols.at(kernels[k].entry_points[i]);
      }
      const bool is_child = program_.kernels[k]->role == ir::Function::Role::child;
      (is_child ? module_.children : module_.kernels).push_back(std::move(kernel));
    }
    module_.samplers = program_.samplers;
    if (initializer != nullptr) module_.initializer = emitted.symbols.at(initializer);
    module_.target = target_.name;
    module_.format = is_cpp() ? module::Module::Format::cpp : module::Module::Format::opencl_c;
    module_.code = std::move(emitted.text);
    return std::move(module_);
  }

 private:
  bool is_cpp() const { return target_.language == Target::Language::cpp; }

  void add_checks() {
    CheckSites sites{program_, module_};
    const FunctionSet leavers = lower_assertions(program_, sites);
    module_.checks.of_bounds = options_.checks_bounds;
    if (!options_.checks_bounds && module_.checks.sites.empty()) return;
    // First, so that checking changes no result.
    for (ir::Function* function : ir::reachable(program_)) fuse_multiply_adds(program_, *function);
    if (options_.checks_bounds) check_bounds(program_, sites);
    if (options_.checks_bounds && !options_.debug_info) {
      for (ir::Function* function : ir::reachable(program_))
        merge_bounds_tests(program_, *function);
    }
    stop_failed_items(program_, sites, leavers);
  }

  /// Linking adds functions, which need the same passes in their turn.
  void lower_builtins() {
    for (; linked_count_ < program_.functions.size(); ++linked_count_) {
      ir::Function& function = program_.functions[linked_count_];
      fold_constant_conditions(function);
      lower_work_item_queries(program_, function);
      lower_provided_values(program_, function);
      lower_space_queries(program_, function, target_);
      fuse_multiply_adds(program_, function);
      expand_updates(program_, function, is_irregular_update);
      lower_half(program_, function);  // After fusing, which must still see its operators.
      link_builtins(program_, function, library_, target_);
    }
  }

  void lower_generic_pointers() {
    specialize_address_spaces(program_);
    for (ir::Function* function : ir::reachable(program_)) {
      fold_constant_conditions(*function);
      tag_generic_pointers(program_, *function);
    }
    linked_count_ = program_.functions.size();
  }

  /// The helpers that these passes generate need none of them.
  void lower_to_language(ir::Function& function) {
    if (is_cpp()) {
      mask_shift_counts(program_, function);  // While a narrow lane's width is still known.
      lower_vectors(program_, function);
      lower_volatile_copies(program_, function);
      separate_initializers(program_, function);
    }
    lower_reinterpretation(program_, function, target_);
    lower_temporaries(program_, function);
    limit_expression_depth(program_, function);
  }

  void dump(const std::string& stage) {
    if (!options_.dump_passes) return;
    module_.warnings += "// After " + stage + ":\n" + emit(program_, target_, options_).text + "\n";
  }

  const Options& options_;
  const Target& target_;
  std::optional<Frontend> frontend_;
  ir::Program program_;
  Library library_;
  module::Module module_;
  std::size_t linked_count_ = 0;
};

}  // namespace

module::Module translate(const module::Request& request, const Options& options,
                         const Target& target) {
  // Freeing every node would take a tenth of the time, in a process that is about to end.
  return (new Translation{options, target})->run(request);
}

}  // namespace koine::compiler
