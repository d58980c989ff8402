#include "compiler/translate.hpp"

#include "compiler/analysis/mark_synchronizing.hpp"
#include "compiler/check/check_bounds.hpp"
#include "compiler/check/lower_assertions.hpp"
#include "compiler/check/merge_bounds_tests.hpp"
#include "compiler/check/place_builtins_at_calls.hpp"
#include "compiler/check/portability.hpp"
#include "compiler/check/stop_failed_items.hpp"
#include "compiler/describe_kernel.hpp"
#include "compiler/emit/emit.hpp"
#include "compiler/frontend/frontend.hpp"
#include "compiler/ir/verify.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/library/library.hpp"
#include "compiler/lower/add_entry_points.hpp"
#include "compiler/lower/empty_unreached.hpp"
#include "compiler/lower/expand_updates.hpp"
#include "compiler/lower/fold_constant_conditions.hpp"
#include "compiler/lower/fuse_multiply_adds.hpp"
#include "compiler/lower/gather_program_variables.hpp"
#include "compiler/lower/guard_divisions.hpp"
#include "compiler/lower/hoist_local_variables.hpp"
#include "compiler/lower/lay_out_tables.hpp"
#include "compiler/lower/limit_expression_depth.hpp"
#include "compiler/lower/link_builtins.hpp"
#include "compiler/lower/lower_half.hpp"
#include "compiler/lower/lower_printf.hpp"
#include "compiler/lower/lower_provided_values.hpp"
#include "compiler/lower/lower_reinterpretation.hpp"
#include "compiler/lower/lower_space_queries.hpp"
#include "compiler/lower/lower_temporaries.hpp"
#include "compiler/lower/lower_vectors.hpp"
#include "compiler/lower/lower_vendor_code.hpp"
#include "compiler/lower/lower_volatile_copies.hpp"
#include "compiler/lower/lower_work_item_queries.hpp"
#include "compiler/lower/mask_shift_counts.hpp"
#include "compiler/lower/move_constants_to_global.hpp"
#include "compiler/lower/number_pointers_alike.hpp"
#include "compiler/lower/order_operands.hpp"
#include "compiler/lower/pass_ambient_variables.hpp"
#include "compiler/lower/pass_literals_down.hpp"
#include "compiler/lower/require_device_features.hpp"
#include "compiler/lower/saturate_casts.hpp"
#include "compiler/lower/separate_initializers.hpp"
#include "compiler/lower/specialize_address_spaces.hpp"
#include "compiler/lower/split_on_probes.hpp"
#include "compiler/lower/supply_missing_values.hpp"
#include "compiler/lower/supply_sub_group_sizes.hpp"
#include "compiler/lower/tag_generic_pointers.hpp"
#include "compiler/lower/unrestrict_merged_pointers.hpp"
#include "compiler/lower/widen_private_pointers.hpp"
#include "compiler/lower/work_around_pocl.hpp"
#include "compiler/lower/work_around_ptxas.hpp"
#include "compiler/optimize/coarsen_kernels.hpp"
#include "compiler/optimize/rewrite_kernel.hpp"
#include "compiler/pass_watcher.hpp"

namespace koine::compiler {
namespace {

class Translation {
 public:
  Translation(const Options& options, const Target& target, std::vector<std::string> intrinsics)
      : options_{options},
        target_{target},
        language_{target.language},
        library_{program_, std::move(intrinsics)},
        watcher_{program_, target, options} {}

  module::Module run(const module::Request& request) {
    const Frontend& frontend = frontend_.emplace(request, target_);
    module_.dependencies = frontend.dependencies();
    module_.warnings = frontend.warnings();
    if (request.stage == module::Request::Stage::parse) return std::move(module_);
    frontend.import_kernels(program_);
    module_.templates = frontend.templates();
    watcher_.after("parsing");
    mark_synchronizing(program_);
    if (options_.warns_of_portability) {
      warn_of_demands(program_);
      warn_of_divergent_barriers(program_);
      warn_of_lock_step(program_);
      warn_of_sub_group_sizes(program_);
      warn_of_vendor_code(program_);
      module_.warnings = frontend.warnings();
    }
    std::vector<Signature> signatures;
    signatures.reserve(program_.kernels.size());
    for (const ir::Function* kernel : program_.kernels)
      signatures.push_back(describe_kernel(*kernel));

    group_multiples_ = supply_sub_group_sizes(program_, library_, target_);
    watcher_.after("supply_sub_group_sizes");
    fix_meaning(request.missing_extensions);  // Before the checks, so that they change no result.
    apply("pass_literals_down", pass_literals_down);
    apply("empty_unreached", empty_unreached);
    apply("lower_printf", lower_printf, module_);  // Before the library adds strings of its own.
    add_checks();
    lower_undefined_behaviour();
    apply("lower_vendor_code", lower_vendor_code);
    lower_builtins();
    const ir::Function* initializer = lower_memory();
    if (request.specialization) return specialized(*request.specialization);

    const CoarsenedKernels coarsened = coarsen_kernels(program_, target_, options_);
    std::vector<LaunchableKernel> kernels =
        add_entry_points(program_, coarsened, target_, options_);
    watcher_.after("coarsen_kernels and add_entry_points");
    Emitted emitted = lowered_and_emitted();
    describe(emitted, kernels, signatures, initializer);
    return finished(std::move(emitted));
  }

 private:
  using Functions = std::vector<ir::Function*>;

  /// All that comes before this is as in the program's own build, so the two agree about its
  /// variables and samplers.
  module::Module specialized(const module::Specialization& wanted) {
    std::erase_if(program_.kernels,
                  [&](const ir::Function* kernel) { return kernel->name != wanted.kernel; });
    program_.entry_points.clear();
    auto [rewritten, obstacles] =
        rewrite_kernel(program_, *program_.kernels.at(0), wanted.facts, target_, options_);
    for (RewrittenKernel& kernel : rewritten)
      add_entry_point(program_, *kernel.function, kernel.rewrite.variant, target_);
    watcher_.after("rewrite_kernel and add_entry_point");
    Emitted emitted = lowered_and_emitted();
    for (std::size_t i = 0; i < rewritten.size(); ++i) {
      name_entry_point(rewritten[i].rewrite.variant, emitted, program_.entry_points[i]);
      std::ranges::move(launches_of(rewritten[i]), std::back_inserter(module_.rewrites));
    }
    module_.obstacles = std::move(obstacles);
    return finished(std::move(emitted));
  }

  /// Settles what OpenCL C leaves to each compiler, so that all targets give one answer.
  void fix_meaning(const std::vector<std::string>& missing_extensions) {
    const Functions all = ir::reachable(program_);
    apply(all, "require_device_features", require_device_features, library_, missing_extensions);
    if (!language_.has_generic_pointers) apply("widen_private_pointers", widen_private_pointers);
    apply(all, "supply_missing_values", supply_missing_values);
    apply(all, "fold_constant_conditions", fold_constant_conditions);  // It uncovers products.
    apply("require_instruction_sets", require_instruction_sets, target_);
    apply("order_operands", order_operands);  // Fusing would change their order.
    apply(all, "fuse_multiply_adds", fuse_multiply_adds);
  }

  void add_checks() {
    CheckSites sites{program_, module_};
    const FunctionSet leavers = lower_assertions(program_, sites);
    watcher_.after("lower_assertions");
    module_.checks.of_bounds = options_.checks_bounds;
    if (!options_.checks_bounds && module_.checks.sites.empty()) return;
    if (options_.checks_bounds) apply("check_bounds", check_bounds, sites);
    if (options_.checks_bounds && !options_.debug_info)
      apply(ir::reachable(program_), "merge_bounds_tests", merge_bounds_tests);
    apply("stop_failed_items", stop_failed_items, sites, leavers);
  }

  /// Before the library is linked, which needs none of it.
  void lower_undefined_behaviour() {
    const Functions all = ir::reachable(program_);
    apply(all, "guard_divisions", guard_divisions);
    apply(all, "saturate_casts", saturate_casts);
    if (target_.miswidens_passed_bytes) {
      apply(all, "inline_small_takers_of_bytes", inline_small_takers_of_bytes);
      apply(all, "hide_passed_bytes", hide_passed_bytes);
    }
    if (target_.drops_unread_frames) apply(all, "keep_numbered_frames", keep_numbered_frames);
    if (!language_.has_generic_pointers) apply("number_pointers_alike", number_pointers_alike);
    if (language_.has_generic_pointers)
      apply("number_local_pointers_for_ptx", number_local_pointers_for_ptx);
  }

  /// Linking adds functions, which need the same passes in their turn.
  void lower_builtins() {
    while (linked_count_ < program_.functions.size()) {
      Functions added;
      Functions from_library;
      for (; linked_count_ < program_.functions.size(); ++linked_count_) {
        added.push_back(&program_.functions[linked_count_]);
        if (added.back()->origin == ir::Origin::koine) from_library.push_back(added.back());
      }
      apply(from_library, "fold_constant_conditions", fold_constant_conditions);
      apply(from_library, "fuse_multiply_adds", fuse_multiply_adds);
      apply(added, "lower_work_item_queries", lower_work_item_queries);
      apply(added, "lower_provided_values", lower_provided_values);
      apply(added, "lower_space_queries", lower_space_queries, target_);
      apply(added, "expand_updates", expand_updates, is_irregular_update);
      apply(added, "lower_half", lower_half);  // After fusing, which must still see its operators.
      apply(added, "link_builtins", link_builtins, library_, target_, options_);
    }
  }

  /// Gives the entry point that initialises the program's variables, if there is one.
  const ir::Function* lower_memory() {
    apply("move_constants_to_global", move_constants_to_global, target_);
    const ir::Function* initializer = gather_program_variables(program_, module_);
    watcher_.after("gather_program_variables");
    apply("lay_out_tables", lay_out_tables);
    if (!language_.has_generic_pointers) {  // While `local` arrays are plainly not null.
      apply("specialize_address_spaces", specialize_address_spaces);
      const Functions all = ir::reachable(program_);
      apply(all, "fold_constant_conditions", fold_constant_conditions);
      apply(all, "tag_generic_pointers", tag_generic_pointers);
    }
    apply("hoist_local_variables", hoist_local_variables);
    apply("split_on_probes", split_on_probes);
    apply("pass_ambient_variables", pass_ambient_variables);
    linked_count_ = program_.functions.size();
    return initializer;
  }

  /// The helpers that these passes generate need none of them.
  void lower_to_language() {
    const Functions all = ir::reachable(program_);
    if (!language_.has_vector_operators) {
      apply(all, "mask_shift_counts", mask_shift_counts);  // While a lane's width is still known.
      apply(all, "lower_vectors", lower_vectors);
    }
    if (target_.miscompiles_narrow_extrema) {  // Once each lane has a comparison of its own.
      apply("hide_narrow_comparisons", hide_narrow_comparisons);
      apply(ir::reachable(program_), "link_builtins", link_builtins, library_, target_, options_);
    }
    if (!language_.has_c_objects) {
      apply("lower_volatile_copies", lower_volatile_copies);
      apply(all, "separate_initializers", separate_initializers);
    }
    if (target_.misplaces_3_vectors)
      apply(all, "hide_3_vector_initializers", hide_3_vector_initializers);
    apply(all, "lower_reinterpretation", lower_reinterpretation, target_);
    apply(all, "lower_temporaries", lower_temporaries);
    apply(all, "limit_expression_depth", limit_expression_depth);
  }

  Emitted lowered_and_emitted() {
    lower_builtins();  // Entry points ask the hardware where they are.
    if (target_.swaps_strided_accesses && options_.optimize) {
      apply("keep_strided_accesses_in_order", keep_strided_accesses_in_order);
      apply(ir::reachable(program_), "link_builtins", link_builtins, library_, target_, options_);
    }
    if (target_.overreaches_restrict)
      apply("unrestrict_merged_pointers", unrestrict_merged_pointers);
    lower_to_language();
    if (options_.checks_races) apply("place_builtins_at_calls", place_builtins_at_calls);
    for (ir::Function* function : ir::reachable(program_)) ir::verify_lowered(*function);
    return emit(program_, target_, options_);
  }

  static void name_entry_point(module::Variant& variant, const Emitted& emitted,
                               const ir::Function* entry_point) {
    variant.symbol = emitted.entry_points.at(entry_point).symbol;
    variant.unit = emitted.entry_points.at(entry_point).unit;
  }

  void describe(const Emitted& emitted, std::vector<LaunchableKernel>& kernels,
                std::vector<Signature>& signatures, const ir::Function* initializer) {
    for (std::size_t k = 0; k < kernels.size(); ++k) {
      module::Kernel& kernel = kernels[k].description;
      kernel.signature = std::move(signatures[k]);
      if (group_multiples_.contains(program_.kernels[k]))
        kernel.group_multiple = group_multiples_[program_.kernels[k]];
      for (std::size_t i = 0; i < kernel.variants.size(); ++i)
        name_entry_point(kernel.variants[i], emitted, kernels[k].entry_points[i]);
      const bool is_child = program_.kernels[k]->role == ir::Function::Role::child;
      (is_child ? module_.children : module_.kernels).push_back(std::move(kernel));
    }
    if (initializer != nullptr) {
      module_.initializer = emitted.entry_points.at(initializer).symbol;
      module_.initializer_unit = emitted.entry_points.at(initializer).unit;
    }
  }

  module::Module finished(Emitted emitted) {
    module_.target = target_.name;
    module_.samplers = program_.samplers;
    module_.units = std::move(emitted.units);
    module_.pieces = std::move(emitted.pieces);
    module_.warnings += watcher_.dumps();
    return std::move(module_);
  }

  void apply(std::string_view name, const auto& pass, auto&&... arguments) {
    pass(program_, arguments...);
    watcher_.after(name);
  }

  void apply(const Functions& functions, std::string_view name, const auto& pass,
             auto&&... arguments) {
    for (ir::Function* function : functions) pass(program_, *function, arguments...);
    watcher_.after(name, functions);
  }

  const Options& options_;
  const Target& target_;
  const Language& language_;
  std::optional<Frontend> frontend_;
  ir::Program program_;
  Library library_;
  PassWatcher watcher_;
  module::Module module_;
  GroupMultiples group_multiples_;
  std::size_t linked_count_ = 0;
};

}  // namespace

module::Module translate(const module::Request& request, const Options& options,
                         const Target& target) {
  std::vector<std::string> intrinsics = target.intrinsics;
  if (request.specialization && target.has_textures) intrinsics.emplace_back("known_images");
  // Freeing every node would take a tenth of the time, in a process that is about to end.
  return (new Translation{options, target, std::move(intrinsics)})->run(request);
}

}  // namespace koine::compiler
