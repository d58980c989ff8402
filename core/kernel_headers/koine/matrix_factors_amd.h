// Part of <koine/matrix.h>: the factors, for AMD's MFMA and WMMA of shape 16 by 16 by 16.
//
// A line is a row of A or a column of B, and lane `l` has a stretch of line `l % 16`. The
// instructions are given B first, so they make the sum transposed: then a lane has a part of one
// row of that too.
//
// They are used only once they have agreed with plain arithmetic on the same device. That takes
// the same tiles, so the rest of the layout does not depend on them.
#pragma once

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#if KOINE_MATRIX_MFMA
#define KOINE_MATRIX_STRETCH 4
#define KOINE_MATRIX_SUMS(T) T##4
#define KOINE_MATRIX_LINE(T) T##4
#elif KOINE_MATRIX_WMMA == 11  // Both halves of a wave have whole lines.
#define KOINE_MATRIX_STRETCH 16
#define KOINE_MATRIX_SUMS(T) T##8
#define KOINE_MATRIX_LINE(T) T##16
#else
#define KOINE_MATRIX_STRETCH 8
#define KOINE_MATRIX_SUMS(T) T##8
#define KOINE_MATRIX_LINE(T) T##8
#endif

#define KOINE_MATRIX_AS(T, line) __builtin_astype(line, KOINE_MATRIX_LINE(T))

#if KOINE_MATRIX_MFMA
#define koine_matrix_mad_half(x, y, sums) \
  __builtin_amdgcn_mfma_f32_16x16x16f16(as_half4(x), as_half4(y), sums, 0, 0, 0)

KOINE_MATRIX_FUNCTION float4 koine_matrix_mad_bfloat16(ushort4 x, ushort4 y, float4 sums) {
#if __KOINE_GFX__ == 0x908
  sums = __builtin_amdgcn_mfma_f32_16x16x8bf16(as_short2(x.lo), as_short2(y.lo), sums, 0, 0, 0);
  return __builtin_amdgcn_mfma_f32_16x16x8bf16(as_short2(x.hi), as_short2(y.hi), sums, 0, 0, 0);
#else
  return __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(as_short4(x), as_short4(y), sums, 0, 0, 0);
#endif
}

KOINE_MATRIX_FUNCTION int4 koine_matrix_mad_char(uchar4 x, uchar4 y, int4 sums) {
#if __KOINE_GFX__ >= 0x940  // Its lines are twice as long, and zeros fill them.
  return __builtin_amdgcn_mfma_i32_16x16x32_i8(as_uint(x), as_uint(y), sums, 0, 0, 0);
#else
  return __builtin_amdgcn_mfma_i32_16x16x16i8(as_int(x), as_int(y), sums, 0, 0, 0);
#endif
}

/// MFMA has only signed bytes. With x = s + 128 and y = t + 128, x y = s t + 128 (s + t + 128).
KOINE_MATRIX_FUNCTION int4 koine_matrix_mad_uchar(uchar4 x, uchar4 y, int4 sums) {
  const uchar4 s = x ^ (uchar4)128, t = y ^ (uchar4)128;
  const int4 totals = koine_matrix_mad_char(
      s, (uchar4)1, koine_matrix_mad_char((uchar4)1, t, (int4)(128 * MATRIX_SIZE)));
  return koine_matrix_mad_char(s, t, as_int4(as_uint4(sums) + 128 * as_uint4(totals)));
}
#else
#if KOINE_MATRIX_WMMA == 11
#define KOINE_MATRIX_INSTRUCTION(name) __builtin_amdgcn_wmma_##name##_w32
#define KOINE_MATRIX_WORDS as_int4
#else
#define KOINE_MATRIX_INSTRUCTION(name) __builtin_amdgcn_wmma_##name##_w32_gfx12
#define KOINE_MATRIX_WORDS as_int2
#endif
#define koine_matrix_mad_half(x, y, sums)                                                        \
  KOINE_MATRIX_INSTRUCTION(f32_16x16x16_f16)(KOINE_MATRIX_AS(half, x), KOINE_MATRIX_AS(half, y), \
                                             sums)
#define koine_matrix_mad_bfloat16(x, y, sums)                            \
  KOINE_MATRIX_INSTRUCTION(f32_16x16x16_bf16)(KOINE_MATRIX_AS(short, x), \
                                              KOINE_MATRIX_AS(short, y), sums)
#define KOINE_MATRIX_MAD_BYTES(is_signed, x, y, sums)                                     \
  KOINE_MATRIX_INSTRUCTION(i32_16x16x16_iu8)(is_signed, KOINE_MATRIX_WORDS(x), is_signed, \
                                             KOINE_MATRIX_WORDS(y), sums, false)
#define koine_matrix_mad_char(x, y, sums) KOINE_MATRIX_MAD_BYTES(true, x, y, sums)
#define koine_matrix_mad_uchar(x, y, sums) KOINE_MATRIX_MAD_BYTES(false, x, y, sums)
#endif

/// Where element `i` of this lane's stretch lies along its line.
KOINE_MATRIX_FUNCTION uint koine_matrix_depth(uint i) {
  return koine_lane_in_full_warp() / MATRIX_SIZE * KOINE_MATRIX_STRETCH % MATRIX_SIZE + i;
}

#define KOINE_MATRIX_DEFINE_LOADS(Tile, T, Bits, along_lines)                                      \
  typedef struct {                                                                                 \
    KOINE_MATRIX_LINE(Bits) koine_stretch;                                                         \
  } Tile;                                                                                          \
  KOINE_MATRIX_FUNCTION void matrix_load(Tile* tile, const T* p, size_t stride,                    \
                                         matrix_layout layout) {                                   \
    const matrix_layout of_lines = layout == along_lines ? MATRIX_ROW_MAJOR : MATRIX_COLUMN_MAJOR; \
    KOINE_MATRIX_FOR(i, KOINE_MATRIX_STRETCH) {                                                    \
      tile->koine_stretch[i] =                                                                     \
          ((const Bits*)                                                                           \
               p)[koine_matrix_place(matrix_row(0), koine_matrix_depth(i), stride, of_lines)];     \
    }                                                                                              \
  }                                                                                                \
  KOINE_MATRIX_FUNCTION void matrix_load_aligned(Tile* tile, const local T* p, uint stride,        \
                                                 matrix_layout layout) {                           \
    if (layout != along_lines) return matrix_load(tile, p, stride, layout);                        \
    const local T* first = p + matrix_row(0) * stride + koine_matrix_depth(0);                     \
    KOINE_MATRIX_FOR(quad, KOINE_MATRIX_STRETCH / 4) {                                             \
      const Bits##4 read = ((const local Bits##4 *)first)[quad];                                   \
      KOINE_MATRIX_FOR(i, 4) tile->koine_stretch[4 * quad + i] = read[i];                          \
    }                                                                                              \
  }

// `Bits` holds a factor, and `number` makes one from a small integer.
#define KOINE_MATRIX_DEFINE_FACTORS(T, Bits, Sum, number)                                         \
  KOINE_MATRIX_DEFINE_LOADS(matrix_a_##T, T, Bits, MATRIX_ROW_MAJOR)                              \
  KOINE_MATRIX_DEFINE_LOADS(matrix_b_##T, T, Bits, MATRIX_COLUMN_MAJOR)                           \
                                                                                                  \
  KOINE_MATRIX_FUNCTION void koine_matrix_mad_at_once(                                            \
      matrix_sum_##Sum* sum, const matrix_a_##T* a, const matrix_b_##T* b) {                      \
    KOINE_MATRIX_SUMS(Sum) sums;                                                                  \
    KOINE_MATRIX_FOR(i, MATRIX_ELEMENTS) sums[i] = sum->elements[i];                              \
    sums = koine_matrix_mad_##T(b->koine_stretch, a->koine_stretch, sums);                        \
    KOINE_MATRIX_FOR(i, MATRIX_ELEMENTS) sum->elements[i] = sums[i];                              \
  }                                                                                               \
                                                                                                  \
  KOINE_MATRIX_FUNCTION Sum koine_matrix_factor_##T(KOINE_MATRIX_LINE(Bits) stretch, uint line,   \
                                                    uint k) {                                     \
    const Bits bits = sub_group_broadcast((uint)stretch[k % KOINE_MATRIX_STRETCH],                \
                                          line + k / KOINE_MATRIX_STRETCH * MATRIX_SIZE);         \
    return koine_matrix_read((const T*)&bits, 0);                                                 \
  }                                                                                               \
  KOINE_MATRIX_FUNCTION void koine_matrix_mad_plainly(                                            \
      matrix_sum_##Sum* sum, const matrix_a_##T* a, const matrix_b_##T* b) {                      \
    _Pragma("nounroll") for (uint k = 0; k < MATRIX_SIZE; ++k) {                                  \
      const Sum left = koine_matrix_factor_##T(a->koine_stretch, matrix_row(0), k);               \
      KOINE_MATRIX_FOR(i, MATRIX_ELEMENTS) {                                                      \
        const Sum right = koine_matrix_factor_##T(b->koine_stretch, matrix_column(i), k);         \
        sum->elements[i] = koine_matrix_step(left, right, sum->elements[i]);                      \
      }                                                                                           \
    }                                                                                             \
  }                                                                                               \
                                                                                                  \
  /* The numbers are whole, so neither way rounds, and no two lines or places are alike. */       \
  KOINE_MATRIX_FUNCTION bool koine_matrix_agrees_for_##T(void) {                                  \
    matrix_a_##T a;                                                                               \
    matrix_b_##T b;                                                                               \
    KOINE_MATRIX_FOR(i, KOINE_MATRIX_STRETCH) {                                                   \
      const int place = matrix_row(0) * MATRIX_SIZE + koine_matrix_depth(i);                      \
      a.koine_stretch[i] = number(place * place * place % 251 - 125);                             \
      b.koine_stretch[i] = number(place * (place + 2) % 241 - 120);                               \
    }                                                                                             \
    matrix_sum_##Sum at_once, plainly;                                                            \
    KOINE_MATRIX_FOR(i, MATRIX_ELEMENTS) {                                                        \
      at_once.elements[i] = plainly.elements[i] = matrix_row(i) * MATRIX_SIZE + matrix_column(i); \
    }                                                                                             \
    koine_matrix_mad_at_once(&at_once, &a, &b);                                                   \
    koine_matrix_mad_plainly(&plainly, &a, &b);                                                   \
    bool agrees = true;                                                                           \
    KOINE_MATRIX_FOR(i, MATRIX_ELEMENTS) agrees &= at_once.elements[i] == plainly.elements[i];    \
    return sub_group_all(agrees);                                                                 \
  }                                                                                               \
                                                                                                  \
  KOINE_MATRIX_FUNCTION void matrix_mad(matrix_sum_##Sum* sum, const matrix_a_##T* a,             \
                                        const matrix_b_##T* b) {                                  \
    if (matrix_is_accelerated()) {                                                                \
      koine_matrix_mad_at_once(sum, a, b);                                                        \
    } else {                                                                                      \
      koine_matrix_mad_plainly(sum, a, b);                                                        \
    }                                                                                             \
  }

KOINE_MATRIX_FUNCTION bool matrix_is_accelerated(void);

KOINE_MATRIX_FUNCTION ushort koine_matrix_bits_of_half(float x) { return as_ushort((half)x); }
KOINE_MATRIX_FUNCTION ushort koine_matrix_bits_of_bfloat16(float x) {
  return bfloat16_from_float(x).bits;
}
KOINE_MATRIX_DEFINE_FACTORS(half, ushort, float, koine_matrix_bits_of_half)
KOINE_MATRIX_DEFINE_FACTORS(bfloat16, ushort, float, koine_matrix_bits_of_bfloat16)
KOINE_MATRIX_DEFINE_FACTORS(char, uchar, int, convert_uchar)
KOINE_MATRIX_DEFINE_FACTORS(uchar, uchar, int, convert_uchar)

/// The first sub-groups that a program runs make the comparison, and later ones read the verdict.
/// By this name the compiler asks only at a kernel's start: see lower/split_on_probes.hpp.
static inline bool koine_probe_matrix_instructions(void) {
  enum { untried, agreed, differed };
  static global atomic_int kept;
  int verdict = sub_group_broadcast(
      atomic_load_explicit(&kept, memory_order_relaxed, memory_scope_device), 0);
  if (verdict == untried) {
    verdict = koine_matrix_agrees_for_half() && koine_matrix_agrees_for_bfloat16() &&
                      koine_matrix_agrees_for_char() && koine_matrix_agrees_for_uchar()
                  ? agreed
                  : differed;
    atomic_store_explicit(&kept, verdict, memory_order_relaxed, memory_scope_device);
  }
  return verdict == agreed;
}
KOINE_MATRIX_FUNCTION bool matrix_is_accelerated(void) { return koine_probe_matrix_instructions(); }

#if KOINE_MATRIX_WMMA == 11
KOINE_MATRIX_FUNCTION void koine_matrix_put(ushort16* stretch, uint i, ushort own) {
  const ushort other = koine_matrix_from_partner((uint)own, 1);
  const bool has_odd_columns = matrix_column(0) != 0;
  (*stretch)[2 * i] = has_odd_columns ? other : own;
  (*stretch)[2 * i + 1] = has_odd_columns ? own : other;
}
#else
KOINE_MATRIX_FUNCTION void koine_matrix_put(KOINE_MATRIX_LINE(ushort) * stretch, uint i,
                                            ushort own) {
  (*stretch)[i] = own;
}
#endif

#define KOINE_MATRIX_DEFINE_CONVERSION(T)                                                   \
  KOINE_MATRIX_FUNCTION void matrix_convert(matrix_a_##T* a, const matrix_sum_float* sum) { \
    KOINE_MATRIX_FOR(i, MATRIX_ELEMENTS) {                                                  \
      koine_matrix_put(&a->koine_stretch, i, koine_matrix_bits_of_##T(sum->elements[i]));   \
    }                                                                                       \
  }
KOINE_MATRIX_DEFINE_CONVERSION(half)
KOINE_MATRIX_DEFINE_CONVERSION(bfloat16)
