#pragma once

#include <optional>
#include <vector>

#include "compiler/analysis/index_analysis.hpp"
#include "compiler/optimize/obstacle.hpp"
#include "compiler/optimize/regroup_ids.hpp"
#include "compiler/optimize/tile.hpp"
#include "compiler/optimize/unroll_loops.hpp"

namespace koine::compiler {

/// For a straightened kernel from which `remove_returns` has taken what it can. Barriers are
/// no obstacle by themselves.
std::optional<Obstacle> obstacle_to_tiles(ir::Function& kernel, Behaviours& behaviours);

/// The tiles that are worth timing, the most promising first. `has_rows` says that both the range
/// and the kernel have a second dimension.
std::vector<Tile> plan_tiles(ir::Function& kernel, bool has_rows, Behaviours& behaviours);

/// These two are for a kernel that keeps its groups, and whose tiles run along that dimension.
std::optional<Obstacle> obstacle_to_tiles_in_groups(ir::Function& kernel, unsigned dimension,
                                                    Behaviours& behaviours);
std::vector<Tile> plan_tiles_in_groups(ir::Function& kernel, const GroupSize& size,
                                       unsigned dimension);

/// How far the kernel's loops are unrolled for that tile.
Unrolling plan_unrolling(ir::Function& kernel, Tile tile);

}  // namespace koine::compiler
