#pragma once

// Aligned stretches of memory that one instruction can load or store, and the code that does so.

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// A statement of a block that loads or stores a number, among others at known distances from it.
struct NarrowAccess {
  std::size_t position = 0;
  ir::Expression* place = nullptr;
  std::int64_t offset = 0;
  const ir::Type* type = place->type;  ///< It outlasts the place, which goes when it is joined.

  std::int64_t size() const { return static_cast<std::int64_t>(type->size()); }
  bool overlaps(const NarrowAccess& other) const {
    return offset < other.offset + other.size() && other.offset < offset + size();
  }
};

struct WideWindow {
  std::int64_t offset = 0;
  std::int64_t size = 0;
  std::vector<NarrowAccess> members;  ///< In the block's order.
};

/// Sorts accesses into the widest windows that each hold several. Offset 0 has that alignment. A
/// window for loads may have gaps, but lies between bytes that are loaded anyway. One for stores
/// has none, and its members must not overlap.
std::vector<WideWindow> find_windows(std::vector<NarrowAccess> accesses, std::uint64_t alignment,
                                     bool is_for_stores);

/// The window as a place, reached from one of its members.
ir::Expression window_place(ir::Types& types, const WideWindow& window, const NarrowAccess& member);
/// A member's value, out of the variable that holds the window.
ir::Expression unpacked_member(ir::Types& types, ir::Variable* loaded, const WideWindow& window,
                               const NarrowAccess& member);
/// The window's value, from one value for each member.
ir::Expression packed_window(ir::Types& types, const WideWindow& window,
                             std::span<ir::Variable* const> values);

}  // namespace koine::compiler
