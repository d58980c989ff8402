#include "compiler/optimize/rewrite_kernel.hpp"

#include <algorithm>

#include "compiler/analysis/argument_use.hpp"
#include "compiler/analysis/range_use.hpp"
#include "compiler/analysis/vendor_use.hpp"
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
  if (tile.spacing != 0) return formatted("{} work-items of a group a thread", tile.items());
  if (tile.rows > 1) return formatted("{} x {} work-items a thread", tile.columns(), tile.rows);
  return formatted("{} {} work-items a thread", tile.columns(),
                   tile.runs == 1 ? "adjacent" : "strided");
}

std::array<bool, 3> ids_asked_by(const ir::Function& kernel) {
  return {true, asks_for_global_id(kernel, 1), asks_for_global_id(kernel, 2)};
}

/// The smallest and the largest groups leave a GPU fewer threads, which helps a kernel whose
/// work-items crowd each other out of the cache.
std::vector<GroupSize> plan_group_sizes(const ThreadWork& work, bool has_rows) {
  if (work.needs_whole_group) return {{module::staging_threads, 1, 1}};
  if (has_rows) return {{32, 8, 1}, {8, 16, 1}, {128, 1, 1}};
  if (work.together != nullptr || work.rounds > 1) return {{256, 1, 1}, {64, 1, 1}};
  return {{256, 1, 1}, {128, 1, 1}, {1024, 1, 1}, {32, 1, 1}};
}

class KernelRewriter {
 public:
  KernelRewriter(ir::Program& program, ir::Function& kernel, std::span<const module::Fact> facts)
      : program_{program},
        kernel_{kernel},
        facts_{facts},
        written_{written_arguments(kernel, behaviours_)} {
    if (!observes_groups(kernel) && !kernel.required_group_size) free_ids_ = ids_asked_by(kernel);
  }

  Rewriting run(const Target& target, const Options& options) && {
    if (const ir::Expression* call = find_vendor_call(kernel_)) {
      note("not rewritten", {call->where, "it has assembly or a vendor's own function"});
      return std::move(rewriting_);
    }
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
      if (free_ids_) add({.item = &inlined_copy(kernel_)}, {});
      return std::move(rewriting_);
    }
    note_buffers();
    keep_in_registers(program_, item, parameter_facts(item), behaviours_);

    obstacle = obstacle_to_tiles(item, behaviours_);
    if (!obstacle) obstacle = add_tiles(item, target);
    if (obstacle) note("one work-item a thread", *obstacle);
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
    // `x * n` is not flushed where `n` is known to be 1.
    if (options.flush_denormals && reaches_node(kernel_, is_floating)) {
      return Obstacle{kernel_.where,
                      "-cl-denorms-are-zero would let each variant flush in other places"};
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
    return free_ids_ && (*free_ids_)[1] && (rows == nullptr || rows->value > 1);
  }

  /// Unset unless all the groups are known to have one size.
  std::optional<GroupSize> group_size() const {
    GroupSize size{};
    for (std::uint32_t d = 0; d < size.size(); ++d) {
      const module::Fact* extent = find_fact(facts_, FactKind::local_size, d);
      if (extent == nullptr) return std::nullopt;
      size.at(d) = static_cast<std::uint32_t>(extent->value);
    }
    return size;
  }

  /// Those of any whole range fit in an `int`.
  std::optional<std::int64_t> largest_value_of(const ir::RangeQuery& query) const {
    const auto known = [&](FactKind kind, std::uint64_t otherwise) {
      const module::Fact* fact = find_fact(facts_, kind, query.dimension);
      return static_cast<std::int64_t>(
          std::min(fact != nullptr ? fact->value : otherwise, otherwise));
    };
    const std::int64_t items = known(FactKind::global_size, std::uint64_t{INT32_MAX} + 1);
    const auto size = group_size();
    if (query.kind == ir::RangeQuery::Kind::global_id) return items - 1;
    if (!size || free_ids_) return std::nullopt;
    if (query.kind == ir::RangeQuery::Kind::local_id) return size->at(query.dimension) - 1;
    if (query.kind == ir::RangeQuery::Kind::group_id)
      return (items - 1) / size->at(query.dimension);
    return std::nullopt;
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
      if (const ir::RangeQuery* query = parameter->range_query())
        known.values[parameter].most = largest_value_of(*query);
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
  std::optional<Obstacle> add_tiles(ir::Function& item, const Target& target) {
    if (!free_ids_) {
      const std::optional<GroupSize> size = group_size();
      if (!size) return Obstacle{kernel_.where, "its groups do not all have one size"};
      if (cooperates_in_groups(kernel_))
        return target.has_hardware_threads ? add_tiles_in_groups(item, *size) : std::nullopt;
      derive_group_ids(program_, item, *size);
      free_ids_ = ids_asked_by(item);
    }
    if (!asks_for_global_id(item, 0)) return std::nullopt;
    // A CPU has no faster local memory, and PoCL 3.1 miscompiles the barriers that these two add.
    if (target.has_hardware_threads) {
      if (add_with_counters(item)) return std::nullopt;
      add_staged(item);
    }
    for (const Tile tile : plan_tiles(item, has_rows(), behaviours_)) add_tile(item, tile);
    return std::nullopt;
  }

  std::optional<Obstacle> add_tiles_in_groups(const ir::Function& item, const GroupSize& size) {
    const unsigned dimension = size[1] > 1 ? 1 : 0;
    ir::Function& regrouped = inlined_copy(item);
    derive_global_id(program_, regrouped, size, dimension);
    if (auto obstacle = obstacle_to_tiles_in_groups(regrouped, dimension, behaviours_))
      return obstacle;
    for (const Tile tile : plan_tiles_in_groups(regrouped, size, dimension)) {
      ir::Function& together = inlined_copy(regrouped);
      ParameterFacts known = parameter_facts(together);
      unroll_loops(program_, together, plan_unrolling(together, tile), known, behaviours_);
      const std::vector<std::string> traits = tile_and_widen(together, tile, known);
      together.required_group_size = size;
      together.required_group_size->at(dimension) = tile.spacing;
      add({.item = &together, .tile = tile}, traits);
    }
    return std::nullopt;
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
    std::vector<std::string> traits = tile_and_widen(together, work.tile, known);
    if (!traits.empty()) work.together = &together;
    return traits;
  }

  /// Gives the result's traits; none if it has gained nothing from adjacent work-items.
  std::vector<std::string> tile_and_widen(ir::Function& function, Tile tile,
                                          ParameterFacts& known) {
    const Tiling tiling = tile_work_items(program_, function, tile, known.values, behaviours_);
    const auto [is_wide, has_repeats] =
        widen_accesses(program_, function, known, tiling.owners, behaviours_);
    const bool shares_loads = tiling.shares_loads || has_repeats;
    if (tile.width > 1 && !is_wide && !shares_loads) return {};
    std::vector<std::string> traits{"specialised", summary_of(tile)};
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
    kernel.rewrite.variant.items_per_thread = work.tile.columns() * work.rounds;
    kernel.rewrite.rows_per_thread = work.tile.rows;
    if (free_ids_) {
      kernel.rewrite.variant.padded = work.padded = *free_ids_;
      kernel.function = &build_thread_function(program_, work);
      kernel.group_sizes = plan_group_sizes(work, has_rows());
    } else if (work.tile.spacing != 0) {
      kernel.group_sizes = {work.item->required_group_size.value()};
    }
    if (!traits.empty()) restrict_buffers(*kernel.function, work.needs_whole_group);
    rewriting_.kernels.push_back(std::move(kernel));
  }

  ir::Program& program_;
  ir::Function& kernel_;
  std::span<const module::Fact> facts_;
  Behaviours behaviours_;
  std::optional<std::set<std::uint32_t>> written_;
  /// The dimensions whose ids it needs, once it cannot tell how its work-items are grouped.
  std::optional<std::array<bool, 3>> free_ids_;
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
