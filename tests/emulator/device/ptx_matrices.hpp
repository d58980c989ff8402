#pragma once

// The matrix instructions of <koine/matrix.h>, by the PTX ISA's tables of fragments.

#include "common.hpp"

namespace koine::emulator::ptx {

/// What every lane of the warp has in one register.
struct WarpRegister {
  explicit WarpRegister(Word own) {
    const Exchange exchange = processor.exchange(0xffffffff, own);
    lane = exchange.own_lane;
    for (unsigned i = 0; i < 32; ++i) of_lane[i] = exchange.values[i];
  }

  unsigned lane;
  Word of_lane[32];
};

inline void load_blocks(unsigned* const* results, unsigned count, Word address, bool transposes) {
  const WarpRegister rows{address};
  if (address % 16 != 0) __builtin_trap();
  for (unsigned block = 0; block < count; ++block) {
    *results[block] = 0;
    for (unsigned i = 0; i < 2; ++i) {
      const unsigned group = rows.lane / 4, along = rows.lane % 4 * 2 + i;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the instruction takes its address so.
      const auto* row = reinterpret_cast<const unsigned short*>(
          rows.of_lane[8 * block + (transposes ? along : group)]);
      *results[block] |= unsigned{row[transposes ? group : along]} << 16 * i;
    }
  }
}

template <bool transposes>
void load_four_blocks(unsigned& a, unsigned& b, unsigned& c, unsigned& d, Word address) {
  unsigned* const results[]{&a, &b, &c, &d};
  load_blocks(results, 4, address, transposes);
}
inline constexpr auto ldmatrix_sync_aligned_m8n8_x4_shared_b16 = load_four_blocks<false>;
inline constexpr auto ldmatrix_sync_aligned_m8n8_x4_trans_shared_b16 = load_four_blocks<true>;
inline void ldmatrix_sync_aligned_m8n8_x2_shared_b16(unsigned& a, unsigned& b, Word address) {
  unsigned* const results[]{&a, &b};
  load_blocks(results, 2, address, false);
}

inline float from_f16(Word bits) {
  return __builtin_bit_cast(_Float16, static_cast<unsigned short>(bits));
}
inline float from_bf16(Word bits) {
  return __builtin_bit_cast(float, static_cast<unsigned>(bits << 16));
}

template <float (&widened)(Word)>
void multiply_reals(float& c0, float& c1, float& c2, float& c3, unsigned a0, unsigned a1,
                    unsigned a2, unsigned a3, unsigned b0, unsigned b1) {
  const WarpRegister upper{Word{a2} << 32 | a0}, lower{Word{a3} << 32 | a1}, b{Word{b1} << 32 | b0};
  float* const sums[]{&c0, &c1, &c2, &c3};
  for (unsigned i = 0; i < 4; ++i) {
    const unsigned row = b.lane / 4, column = b.lane % 4 * 2 + i % 2;
    for (unsigned k = 0; k < 16; ++k) {
      const unsigned holder = k % 8 / 2, shift = k / 8 * 32 + k % 2 * 16;
      *sums[i] += widened((i < 2 ? upper : lower).of_lane[4 * row + holder] >> shift) *
                  widened(b.of_lane[4 * column + holder] >> shift);
    }
  }
}
inline constexpr auto mma_sync_aligned_m16n8k16_row_col_f32_f16_f16_f32 = multiply_reals<from_f16>;
inline constexpr auto mma_sync_aligned_m16n8k16_row_col_f32_bf16_bf16_f32 =
    multiply_reals<from_bf16>;

template <class Byte>
void multiply_bytes(unsigned& c0, unsigned& c1, unsigned& c2, unsigned& c3, unsigned a0,
                    unsigned a1, unsigned b0) {
  const WarpRegister a{Word{a1} << 32 | a0}, b{b0};
  unsigned* const sums[]{&c0, &c1, &c2, &c3};
  for (unsigned i = 0; i < 4; ++i) {
    const unsigned row = b.lane / 4, column = b.lane % 4 * 2 + i % 2;
    for (unsigned holder = 0; holder < 4; ++holder) {
      *sums[i] += dot_of_bytes<Byte, Byte>(a.of_lane[4 * row + holder] >> i / 2 * 32,
                                           b.of_lane[4 * column + holder]);
    }
  }
}
inline constexpr auto mma_sync_aligned_m16n8k16_row_col_s32_s8_s8_s32 = multiply_bytes<signed char>;
inline constexpr auto mma_sync_aligned_m16n8k16_row_col_s32_u8_u8_s32 =
    multiply_bytes<unsigned char>;

inline void cvt_rn_f16x2_f32(unsigned& result, float high, float low) {
  const auto bits = [](float x) {
    return unsigned{__builtin_bit_cast(unsigned short, static_cast<_Float16>(x))};
  };
  result = bits(high) << 16 | bits(low);
}
inline void cvt_rn_bf16x2_f32(unsigned& result, float high, float low) {
  const auto bits = [](float x) {
    const auto whole = __builtin_bit_cast(unsigned, x);
    return x != x ? 0x7fff : (whole + 0x7fff + (whole >> 16 & 1)) >> 16;
  };
  result = bits(high) << 16 | bits(low);
}

}  // namespace koine::emulator::ptx
