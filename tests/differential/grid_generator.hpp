#pragma once

#include <cstdint>
#include <koine/range.hpp>
#include <string>

namespace koine::differential {

/// A kernel for the optimiser, with loops, guards, 2-D indices, atomics and barriers, and how to
/// launch it:
///
///     kernel void grid(global A* out, global A* other, global const B* in, global uint* counts,
///                      int w, int h, int n)
///
/// Each work-item has `n` elements of `out` to itself, and the same ones of `other`, so those two
/// may be one buffer. It may read any of `in`. Its results have one right value.
struct GridKernel {
  std::string source;
  Range range{0};
  int width = 0;
  int height = 0;
  int cells = 0;                   ///< `n`
  std::size_t output_element = 0;  ///< The bytes in an `A`, and the next in a `B`.
  std::size_t input_element = 0;
};

inline constexpr std::size_t grid_input_elements = 1 << 17;
inline constexpr std::size_t grid_counts = 37;

GridKernel generate_grid_kernel(std::uint64_t seed);

}  // namespace koine::differential
