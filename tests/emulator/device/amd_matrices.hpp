#pragma once

// The MFMA instructions of <koine/matrix.h> on gfx90a, by the layouts in AMD's CDNA 2 manual.

#include "common.hpp"

extern "C" char* getenv(const char* name) noexcept;  // NOLINT(readability-redundant-declaration)

namespace koine::emulator {

/// Lane `l` has elements `4 (l / 16)` on of row `l % 16` of `a`, and of that column of `b`. Its
/// sums are the rows of those numbers, in column `l % 16`.
template <class Bits, class Line, class Sums, class Widened>
Sums multiply_tiles(Line a, Line b, Sums sums, Widened widened) {
  Bits factors[2][64][4];
  unsigned lane = 0;
  for (unsigned side = 0; side < 2; ++side) {
    Word own = 0;
    __builtin_memcpy(&own, side == 0 ? &a : &b, sizeof a);
    const Exchange exchange = processor.exchange(~Word{0}, own);
    lane = exchange.own_lane;
    for (unsigned other = 0; other < 64; ++other)
      __builtin_memcpy(factors[side][other], &exchange.values[other], sizeof a);
  }
  const bool interleaves = getenv("KOINE_EMULATOR_OTHER_TILES") != nullptr;
  for (unsigned i = 0; i < 4; ++i) {
    const unsigned row = interleaves ? 4 * i + lane / 16 : lane / 16 * 4 + i;
    for (unsigned k = 0; k < 16; ++k) {
      sums[i] += widened(factors[0][k / 4 * 16 + row][k % 4]) *
                 widened(factors[1][k / 4 * 16 + lane % 16][k % 4]);
    }
  }
  return sums;
}

}  // namespace koine::emulator

#define __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, sums, ...) \
  koine::emulator::multiply_tiles<_Float16>(a, b, sums, [](_Float16 x) { return float(x); })
#define __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(a, b, sums, ...) \
  koine::emulator::multiply_tiles<unsigned short>(                 \
      a, b, sums, [](unsigned x) { return __builtin_bit_cast(float, x << 16); })
#define __builtin_amdgcn_mfma_i32_16x16x16i8(a, b, sums, ...) \
  koine::emulator::multiply_tiles<signed char>(a, b, sums, [](int x) { return x; })
