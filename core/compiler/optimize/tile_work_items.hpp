#pragma once

#include <unordered_map>

#include "compiler/analysis/index_analysis.hpp"
#include "compiler/optimize/tile.hpp"

namespace koine::compiler {

/// The places of stores, each with the number of the work-item that makes it. Stores of different
/// work-items have no order.
using StoreOwners = std::unordered_map<const ir::Expression*, std::uint32_t>;

struct Tiling {
  StoreOwners owners;
  bool shares_loads = false;
};

/// Makes a straightened kernel, whose work-items communicate only through barriers that
/// all the tile reaches alike, run a whole tile of them.
/// Each statement stands once for each value that it can have in the tile, so a loop that all go
/// through alike runs once, and so does a load from an address that they have in common.
///
/// Its ids become those of the tile's first work-item, which `known` is told. If the tile
/// has several runs and no spacing, a last parameter says how far apart they are.
Tiling tile_work_items(ir::Program& program, ir::Function& function, Tile tile, KnownValues& known,
                       Behaviours& behaviours);

}  // namespace koine::compiler
