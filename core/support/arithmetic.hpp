#pragma once

#include <cstdint>

namespace koine {

/// How many steps cover `count`. It cannot overflow.
constexpr std::uint64_t divide_up(std::uint64_t count, std::uint64_t step) {
  return count / step + (count % step != 0 ? 1 : 0);
}

constexpr std::uint64_t round_up(std::uint64_t count, std::uint64_t step) {
  return divide_up(count, step) * step;
}

/// Whether the product fits in 64 bits. Small factors take no division.
constexpr bool product_fits(std::uint64_t a, std::uint64_t b) {
  return (a | b) >> 32 == 0 || a == 0 || b <= UINT64_MAX / a;
}

}  // namespace koine
