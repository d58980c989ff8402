#include "compiler/optimize/rewrite_kernel.hpp"

#include <algorithm>

#include "compiler/analysis/argument_use.hpp"
#include "compiler/analysis/range_use.hpp"
#include "compiler/optimize/commit_to_main_path.hpp"
#include "compiler/optimize/keep_in_registers.hpp"
#include "compiler/optimize/plan_tiles.hpp"
#include "compiler/optimize/remove_returns.hpp"
#include "compiler/optimize/specialize_kernel.hpp"
#include "compiler/optimize/stage_rows.hpp"
#include "compiler/optimize/straighten.hpp"
#include "compiler/optimize/thread_function.hpp"
#include "compiler/optimize/widen_accesses.hpp"
#include "module/staging.hpp"
#include "support/formatted.hpp"
#include "support/text.hpp"

namespace koine::compiler {
namespace {

using FactKind = module::Fact::Kind;

constexpr std::size_t most_rewritten_nodes = 50'000;

bool reaches_node(ir::Function& kernel, const std::function<bool(const ir::Expression&)>& test) {
  bool found = false;
  for (ir::Function* function : ir::reachable_from({&kernel}))
    ir::for_each_expression(function->body, [&](ir::Expression& node) { found |= test(node); });
  return found;
}

bool names_table(const ir::Expression& node) {
  const auto* reference = node.as<ir::Reference>();
  return reference != nullptr && reference->variable->is_static &&
         reference->variable->origin == ir::Origin::user;
}

std::string summary_of(Tile tile) {
  if (tile.rows > 1) return formatted("{} x {} work-items a thread", tile.columns(), tile.rows);
  return formatted("{} {} work-items a thread", tile.columns(),
                   tile.runs == 1 ? "adjacent" : "strided");
}

class KernelRewriter {
 public:
  KernelRewriter(ir::Program& program, ir::Function& kernel, std::span<const module::Fact> facts)
      : program_{program},
        kernel_{kernel},
        facts_{facts},
        written_{written_arguments(kernel, behaviours_)},
        is_free_of_groups_{!observes_groups(kernel) && !kernel.required_group_size} {}

  Rewriting run(const Target& target, const Options& options) && {
    // Each unit has its own copy of a table, at its own address.
    if (!written_ && reaches_node(kernel_, names_table)) {
      note("not rewritten", {kernel_.where, "it may keep the address of a constant table"});
      return std::move(rewriting_);
    }
    ir::Function& item = inlined_copy(kernel_);
    std::optional<Obstacle> obstacle = obstacle_to_rewrites(options);
    if (!obstacle) {
      remove_returns(item.body);
      straighten(program_, item, behaviours_);
      obstacle = specialize_kernel(program_, item, facts_, behaviours_);
    }
    if (obstacle) {
      note("only the local size may change", *obstacle);
      if (is_free_of_groups_) add({.item = &inlined_copy(kernel_)}, {});
      return std::move(rewriting_);
    }
    note_buffers();
    keep_in_registers(program_, item, parameter_facts(item), behaviours_);

    obstacle = obstacle_to_tiles(item, behaviours_);
    if (!obstacle && !is_free_of_groups_)
      obstacle = {kernel_.where, "it can tell how its work-items are grouped"};
    if (obstacle) {
      note("one work-item a thread", *obstacle);
    } else if (asks_for_global_id(kernel_, 0)) {
      add_cooperating(item, target);
    }
    add_alone(item);
    return std::move(rewriting_);
  }

 private:
  std::optional<Obstacle> obstacle_to_rewrites(const Options& options) {
    if (const ir::Statement* label = find_statement<ir::Label>(kernel_.body))
      return Obstacle{label->where, "it uses goto"};
    if (node_count(kernel_.body) > most_rewritten_nodes)
      return Obstacle{kernel_.where, "it is too long"};
    const auto is_floating = [](const ir::Expression& node) { return node.type->is_floating(); };
    if ((options.vendor_may_fuse || options.finite_math) && reaches_node(kernel_, is_floating)) {
      return Obstacle{kernel_.where,
                      "-cl-mad-enable or a fast-math option would let each variant round in its "
                      "own way"};
    }
    return std::nullopt;
  }

  void note(std::string_view outcome, const Obstacle& obstacle) {
    const ir::Location where = obstacle.where.line != 0 ? obstacle.where : kernel_.where;
    rewriting_.obstacles.push_back(formatted("{}:{}: {}, since {}", program_.files.at(where.file),
                                             where.line, outcome, obstacle.reason));
  }

  void note_buffers() {
    if (!written_) {
      note("buffers may overlap",
           {kernel_.where, "it keeps a pointer in memory, or turns one into a number"});
      return;
    }
    for (const std::uint32_t position : *written_) {
      const ir::Variable* buffer = kernel_.parameters[position];
      if (!is_buffer(*buffer) || is_unshared(position)) continue;
      note("loads stay in their places",
           {kernel_.where, formatted("'{}' may overlap another argument", buffer->name)});
    }
  }

  static bool is_buffer(const ir::Variable& parameter) {
    return !parameter.ambient && parameter.type->is_pointer() &&
           parameter.type->pointee.space != ir::Space::local;
  }

  bool is_unshared(std::uint32_t position) const {
    return written_ && find_fact(facts_, FactKind::unshared, position) != nullptr;
  }

  bool has_rows() const {
    const module::Fact* rows = find_fact(facts_, FactKind::global_size, 1);
    return asks_for_global_id(kernel_, 1) && (rows == nullptr || rows->value > 1);
  }

  ir::Function& inlined_copy(const ir::Function& function) {
    ir::Function& copy = ir::clone(program_, function);
    copy.role = ir::Function::Role::helper;
    copy.inlining = ir::Function::Inlining::always;
    return copy;
  }

  ParameterFacts parameter_facts(const ir::Function& function) const {
    ParameterFacts known;
    for (std::uint32_t position = 0; position < function.parameters.size(); ++position) {
      const ir::Variable* parameter = function.parameters[position];
      if (find_fact(facts_, FactKind::aligned, position) != nullptr)
        known.values[parameter] = {module::widest_access};
      for (unsigned d = 0; d < 3; ++d) {
        if (!parameter->is_global_id(d)) continue;
        const module::Fact* size = find_fact(facts_, FactKind::global_size, d);
        // That of any whole range fits in an `int`.
        known.values[parameter].most = static_cast<std::int64_t>(
            std::min<std::uint64_t>(size != nullptr ? size->value - 1 : INT32_MAX, INT32_MAX));
      }
      if (is_unshared(position)) known.unshared.insert(parameter);
    }
    return known;
  }

  /// A compiler takes it that a barrier or a fence leaves what is `restrict` alone. So where
  /// work-items communicate, only what nothing writes may be.
  void restrict_buffers(ir::Function& function, bool has_added_barriers) {
    const Behaviour behaviour = behaviours_.within(kernel_.body);
    const bool communicates = has_added_barriers || behaviour.communicates || behaviour.is_atomic;
    const auto is_written = [&](std::uint32_t position) {
      return !written_ || written_->contains(position);
    };
    const bool are_writes_apart =
        written_ && std::ranges::all_of(*written_, [&](std::uint32_t position) {
          const ir::Type* type = kernel_.parameters[position]->type;
          return is_unshared(position) ||
                 (type->is_pointer() && type->pointee.space == ir::Space::local);
        });
    for (std::uint32_t position = 0; position < function.parameters.size(); ++position) {
      ir::Variable* parameter = function.parameters[position];
      if (!is_buffer(*parameter)) continue;
      if (is_written(position) && has_added_barriers) parameter->is_restrict = false;
      parameter->is_restrict |=
          is_written(position) ? is_unshared(position) && !communicates : are_writes_apart;
    }
  }

  /// The variants in which work-items share a thread or local memory.
  void add_cooperating(ir::Function& item, const Target& target) {
    // A CPU has no faster local memory, and PoCL 3.1 miscompiles the barriers that these two add.
    if (target.has_hardware_threads) {
      if (add_with_counters(item)) return;
      add_staged(item);
    }
    for (const Tile tile : plan_tiles(item, has_rows(), behaviours_)) add_tile(item, tile);
  }

  void add_alone(const ir::Function& item) {
    ir::Function& alone = inlined_copy(item);
    const ParameterFacts known = parameter_facts(alone);
    unroll_loops(program_, alone, plan_unrolling(alone, {}), known, behaviours_);
    std::vector<std::string> traits{"specialised"};
    if (widen_accesses(program_, alone, known, {}, behaviours_).is_wide)
      traits.emplace_back("wide accesses");
    add({.item = &alone}, traits);
  }

  void add_staged(const ir::Function& item) {
    ThreadWork work{.item = &inlined_copy(item), .needs_whole_group = true};
    add_stage(program_, *work.item);
    work.together = &inlined_copy(*work.item);
    ir::Function& staged = *work.together;
    staged.name += "_staged";
    for (ir::Variable* parameter : staged.parameters) parameter->is_restrict = false;
    const ParameterFacts known = parameter_facts(staged);
    unroll_loops(program_, staged, plan_unrolling(staged, {}), known, behaviours_);
    commit_to_main_path(program_, staged, behaviours_);
    widen_accesses(program_, staged, known, {}, behaviours_);
    if (stage_rows(program_, staged, known, behaviours_))
      add(work, {"specialised", "rows through local memory"});
  }

  /// Leaves `work.together` null if neighbours would gain nothing from being in one thread.
  std::vector<std::string> tile_into(ThreadWork& work) {
    ir::Function& together = inlined_copy(*work.item);
    together.name += "_tile";
    ParameterFacts known = parameter_facts(together);
    unroll_loops(program_, together, plan_unrolling(together, work.tile), known, behaviours_);
    commit_to_main_path(program_, together, behaviours_);
    const Tiling tiling = tile_work_items(program_, together, work.tile, known.values, behaviours_);
    const auto [is_wide, has_repeats] =
        widen_accesses(program_, together, known, tiling.owners, behaviours_);
    const bool shares_loads = tiling.shares_loads || has_repeats;
    if (work.tile.width > 1 && !is_wide && !shares_loads) return {};

    work.together = &together;
    std::vector<std::string> traits{"specialised", summary_of(work.tile)};
    if (shares_loads) traits.emplace_back("shared loads");
    if (is_wide) traits.emplace_back("wide accesses");
    return traits;
  }

  void add_tile(ir::Function& item, Tile tile) {
    ThreadWork work{.item = &item, .tile = tile};
    const std::vector<std::string> traits = tile_into(work);
    if (work.together != nullptr) add(work, traits);
  }

  /// A group must count much to repay clearing and merging its copies.
  bool add_with_counters(const ir::Function& item) {
    ThreadWork work{.item = &inlined_copy(item)};
    if (written_) work.counters = count_in_local_memory(program_, *work.item, facts_);
    if (work.counters.empty()) return false;
    const std::vector<Tile> tiles = plan_tiles(*work.item, false, behaviours_);
    if (!tiles.empty()) work.tile = tiles.front();
    std::vector<std::string> traits = work.tile.items() > 1 ? tile_into(work) : decltype(traits){};
    if (work.together == nullptr) {
      work.tile = {};
      traits = {"specialised"};
    }
    for (const std::uint32_t rounds : {16U, 2U}) {
      work.rounds = rounds;
      traits.push_back(formatted("counters in local memory for {} rounds", rounds));
      add(work, traits);
      traits.pop_back();
    }
    return true;
  }

  /// With no traits, the kernel is as it was written.
  void add(ThreadWork work, const std::vector<std::string>& traits) {
    RewrittenKernel kernel{work.item, {.summary = joined(traits, ", ")}};
    if (is_free_of_groups_) {
      work.padded = {true, asks_for_global_id(kernel_, 1), asks_for_global_id(kernel_, 2)};
      kernel.function = &build_thread_function(program_, work);
      kernel.rewrite.variant.padded = work.padded;
      kernel.rewrite.variant.items_per_thread = work.tile.columns() * work.rounds;
      kernel.rewrite.rows_per_thread = work.tile.rows;
      kernel.group_sizes = {{256, 1, 1}, {64, 1, 1}};
      if (has_rows()) kernel.group_sizes = {{32, 8, 1}, {8, 16, 1}, {128, 1, 1}};
      if (work.needs_whole_group) kernel.group_sizes = {{module::staging_threads, 1, 1}};
    }
    if (!traits.empty()) restrict_buffers(*kernel.function, work.needs_whole_group);
    rewriting_.kernels.push_back(std::move(kernel));
  }

  ir::Program& program_;
  ir::Function& kernel_;
  std::span<const module::Fact> facts_;
  Behaviours behaviours_;
  std::optional<std::set<std::uint32_t>> written_;
  bool is_free_of_groups_;
  Rewriting rewriting_;
};

}  // namespace

Rewriting rewrite_kernel(ir::Program& program, ir::Function& kernel,
                         std::span<const module::Fact> facts, const Target& target,
                         const Options& options) {
  return KernelRewriter{program, kernel, facts}.run(target, options);
}

std::vector<module::Rewrite> launches_of(const RewrittenKernel& kernel) {
  if (kernel.group_sizes.empty()) return {kernel.rewrite};
  std::vector<module::Rewrite> launches;
  for (const auto& size : kernel.group_sizes) {
    module::Rewrite& launch = launches.emplace_back(kernel.rewrite);
    launch.group_size = size;
    launch.summary += formatted("{}groups of {}{}", launch.summary.empty() ? "" : ", ", size[0],
                                size[1] > 1 ? formatted(" x {}", size[1]) : "");
  }
  return launches;
}

}  // namespace koine::compiler
