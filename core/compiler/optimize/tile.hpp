#pragma once

#include <cstdint>

namespace koine::compiler {

/// The work-items that one thread runs together.
struct Tile {
  std::uint32_t width = 1;  ///< Neighbours in dimension 0.
  /// Runs of `width`, each as far from the last as all of a group's threads cover.
  std::uint32_t runs = 1;
  std::uint32_t rows = 1;  ///< Neighbours in dimension 1.
  /// Set for a tile within one group, which has several runs or several rows, this far apart.
  std::uint32_t spacing = 0;

  std::uint32_t columns() const { return width * runs; }
  std::uint32_t items() const { return columns() * rows; }
  bool operator==(const Tile&) const = default;
};

}  // namespace koine::compiler
