#pragma once

// How the work is dealt out. The kernels' text and their launches both follow from this.

#include "algorithms/formula.hpp"

namespace koine::detail {

/// A sort takes this many bits a pass.
inline constexpr std::uint32_t digit_bits = 8;
inline constexpr std::uint32_t digits = 1U << digit_bits;

struct Tiling {
  Tiling() = default;
  Tiling(const Formula& formula, const Style& style);

  auto operator<=>(const Tiling&) const = default;

  bool is_serial() const { return lanes == 0; }
  /// The elements of one group's tile.
  std::uint64_t tile() const { return std::uint64_t{threads} * rows * run; }

  /// The elements of a tile, or of a series.
  std::uint64_t tile_size(const Device& device, std::uint64_t count) const;
  /// A group for each tile, or a work-item for each series.
  Range range(const Device& device, std::uint64_t tiles) const;

  std::uint32_t lanes = 0;
  bool looks_back = false;
  std::uint32_t threads = 0;
  std::uint32_t rows = 0;
  std::uint32_t run = 1;  ///< The consecutive elements that a work-item has in each row.
};

/// How many series there should be of work that is plentiful.
std::uint64_t series_count(const Device& device);

}  // namespace koine::detail
