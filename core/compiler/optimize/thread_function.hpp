#pragma once

#include <array>
#include <vector>

#include "compiler/optimize/count_in_local_memory.hpp"
#include "compiler/optimize/tile.hpp"

namespace koine::compiler {

/// What each thread does of a kernel that cannot tell how its work-items are grouped.
struct ThreadWork {
  ir::Function* item = nullptr;  ///< One work-item.
  /// A whole tile, with the same parameters. If it gives false, the tile goes one by one instead.
  /// Null if there is only one.
  ir::Function* together = nullptr;
  Tile tile;
  std::uint32_t rounds = 1;  ///< Tiles, one after another.
  std::vector<Counters> counters;
  bool needs_whole_group = false;  ///< `together` has barriers, so all of a group call it or none.
  std::array<bool, 3> padded{};    ///< The dimensions whose ids it needs; 0 is always one.
};

/// A function with the kernel's own parameters, which works out a thread's work-items from its
/// place in a group of any shape, and runs those that lie in the range.
ir::Function& build_thread_function(ir::Program& program, const ThreadWork& work);

}  // namespace koine::compiler
