#include "compiler/optimize/plan_tiles.hpp"

#include <algorithm>

#include "compiler/analysis/id_dependence.hpp"
#include "compiler/ir/query.hpp"
#include "module/specialization.hpp"

namespace koine::compiler {
namespace {

// Past these, for all of a tile's work-items, registers run short or the build takes seconds.
constexpr std::uint32_t most_items_in_tile = 32;
constexpr std::size_t most_nodes_in_tile = 16'000;
constexpr std::size_t most_unrolled_nodes = 48'000;
constexpr std::uint64_t most_private_bytes = 512;

constexpr std::uint64_t cache_line = 128;

/// How many of the narrowest elements that it loads or stores make one wide access.
std::uint32_t elements_in_wide_access(ir::Function& kernel) {
  std::uint64_t narrowest = module::widest_access;
  ir::for_each_expression(kernel.body, [&](ir::Expression& node) {
    if (is_memory_access(node) && node.type->is_number())
      narrowest = std::min(narrowest, node.type->size());
  });
  return static_cast<std::uint32_t>(module::widest_access / narrowest);
}

std::uint64_t private_bytes(ir::Function& kernel) {
  std::uint64_t bytes = 0;
  ir::for_each_statement(kernel.body, [&](ir::Statement& statement) {
    const auto* declared = statement.as<ir::Declare>();
    if (declared != nullptr && !declared->variable->type->is_number() &&
        !declared->variable->type->is_pointer()) {
      bytes += declared->variable->type->size();
    }
  });
  return bytes;
}

/// The statement's own expressions, without those of the statements in it.
std::optional<Obstacle> obstacle_in(ir::Statement& statement, Behaviours& behaviours) {
  if (statement.is<ir::Return>())
    return Obstacle{statement.where, "it returns from within a loop, a switch or many branches"};
  const ir::Expression* discarded = discarded_value(statement);
  bool communicates = false;
  const auto check = [&](ir::Expression& node) {
    if (&node == discarded && is_group_barrier(node)) return;
    const Behaviour behaviour = behaviours.of(node);
    communicates |= behaviour.communicates || (behaviour.is_atomic && &node != discarded);
  };
  ir::for_each_child(
      statement, [&](ir::Expression& root) { ir::for_each_expression(root, check); },
      [](ir::Block&) {});
  if (!communicates) return std::nullopt;
  return Obstacle{
      statement.where,
      "a collective, a fence, a volatile access or an atomic's result may let work-items "
      "wait for each other"};
}

std::uint64_t most_items_for(ir::Function& kernel) {
  return std::min<std::uint64_t>(
      {most_items_in_tile, most_nodes_in_tile / (node_count(kernel.body) + 1),
       most_private_bytes / std::max<std::uint64_t>(private_bytes(kernel), 1)});
}

/// A barrier in the block that the work-items of a tile may not all reach together.
const ir::Statement* varying_barrier(ir::Block& block, const IdDependence& dependence) {
  const ir::Statement* found = nullptr;
  for (ir::Statement& statement : block) {
    if (dependence.is_common(statement)) {
      ir::for_each_child(
          statement, [](ir::Expression&) {},
          [&](ir::Block& inner) {
            if (found == nullptr) found = varying_barrier(inner, dependence);
          });
    } else if (dependence.of(statement).any()) {
      ir::for_each_expression(statement, [&](ir::Expression& node) {
        if (found == nullptr && is_group_barrier(node)) found = &statement;
      });
    }
  }
  return found;
}

}  // namespace

std::optional<Obstacle> obstacle_to_tiles(ir::Function& kernel, Behaviours& behaviours) {
  std::optional<Obstacle> first;
  ir::for_each_statement(kernel.body, [&](ir::Statement& statement) {
    if (!first) first = obstacle_in(statement, behaviours);
  });
  return first;
}

std::vector<Tile> plan_tiles(ir::Function& kernel, bool has_rows, Behaviours& behaviours) {
  if (!behaviours.within(kernel.body).touches_memory()) return {};
  const std::uint32_t width = elements_in_wide_access(kernel);
  const bool has_loops = find_statement<ir::Loop>(kernel.body) != nullptr;
  std::vector<Tile> wanted;
  if (has_rows) {
    wanted = {{width, 1, 4}, {1, 1, 8}, {width}};
    if (has_loops) wanted.insert(wanted.begin() + 1, {width, 1, 8});
  } else {
    wanted = {{width}, {1, has_loops ? 2U : 4U}};
    if (!has_loops) wanted.insert(wanted.begin() + 1, {width, 2});
  }

  const std::uint64_t most_items = most_items_for(kernel);
  std::vector<Tile> tiles;
  for (Tile tile : wanted) {
    for (std::uint32_t* extent : {&tile.rows, &tile.runs, &tile.width}) {
      while (*extent > 1 && tile.items() > most_items) *extent /= 2;
    }
    if (tile.items() > 1 && std::ranges::count(tiles, tile) == 0) tiles.push_back(tile);
  }
  return tiles;
}

std::optional<Obstacle> obstacle_to_tiles_in_groups(ir::Function& kernel, unsigned dimension,
                                                    Behaviours& behaviours) {
  const IdDependence dependence{kernel, {dimension == 0, dimension == 1}, behaviours};
  const ir::Statement* barrier = varying_barrier(kernel.body, dependence);
  if (barrier == nullptr) return std::nullopt;
  return Obstacle{barrier->where, "a barrier is under a condition that depends on an id"};
}

/// The threads that are left are whole warps of any vendor's, so each run of a tile is a warp of
/// the plain variant.
std::vector<Tile> plan_tiles_in_groups(ir::Function& kernel, const GroupSize& size,
                                       unsigned dimension) {
  constexpr std::uint32_t widest_warp = 64;
  std::vector<Tile> tiles;
  for (const std::uint32_t items : {4U, 2U, 8U}) {
    const std::uint32_t spacing = size.at(dimension) / items;
    if (items > most_items_for(kernel) || size.at(dimension) % items != 0 ||
        size[0] * size[1] / items % widest_warp != 0) {
      continue;
    }
    tiles.push_back(dimension == 0 ? Tile{1, items, 1, spacing} : Tile{1, 1, items, spacing});
  }
  return tiles;
}

/// A work-item that is alone in its thread may be walking a row, and should take whole cache lines.
Unrolling plan_unrolling(ir::Function& kernel, Tile tile) {
  const std::uint32_t wide = elements_in_wide_access(kernel);
  const auto in_cache_line = static_cast<std::uint32_t>(wide * cache_line / module::widest_access);
  return {tile.items() == 1 ? std::min(in_cache_line, 64U) : wide,
          most_unrolled_nodes / std::max(tile.items(), 8U)};
}

}  // namespace koine::compiler
