// Tiles of 16 by 16 numbers, which a sub-group loads, multiplies and stores together.
#pragma once

#if !defined(__cplusplus) && __OPENCL_C_VERSION__ < 200
#error matrix tiles need sub-groups, and so OpenCL C 2.0 or later
#endif

#include <koine/bfloat16.h>

#define MATRIX_SIZE 16

#if __KOINE_PTX__ || (__KOINE_AMDGCN__ && __KOINE_GFX__ >= 0x1000)
#define MATRIX_LANES 32
#elif __KOINE_AMDGCN__
#define MATRIX_LANES 64
#else
#define MATRIX_LANES 1
#endif

#define KOINE_MATRIX_AMD(first, last) \
  (__KOINE_AMDGCN__ && __KOINE_GFX__ >= (first) && __KOINE_GFX__ <= (last))
#if KOINE_MATRIX_AMD(0x908, 0x908) || KOINE_MATRIX_AMD(0x90a, 0x90a) || \
    KOINE_MATRIX_AMD(0x940, 0x950)
#define KOINE_MATRIX_MFMA 1
#define KOINE_MATRIX_TURN 4
#elif KOINE_MATRIX_AMD(0x1100, 0x11ff)
#define KOINE_MATRIX_WMMA 11
#define KOINE_MATRIX_TURN 1
#elif KOINE_MATRIX_AMD(0x1200, 0x120f)
#define KOINE_MATRIX_WMMA 12
#define KOINE_MATRIX_TURN 8
#endif

// A sum tile has `KOINE_MATRIX_ACROSS` lanes along each row, whose numbers are `KOINE_MATRIX_APART`
// apart. They take turns, `KOINE_MATRIX_TURN` columns each, as the device's instructions have it.
#if KOINE_MATRIX_MFMA || KOINE_MATRIX_WMMA
#define KOINE_MATRIX_ACROSS (MATRIX_LANES / MATRIX_SIZE)
#define KOINE_MATRIX_APART MATRIX_SIZE
#else
#define KOINE_MATRIX_ACROSS ((MATRIX_LANES + 7) / 8)
#define KOINE_MATRIX_APART 1
#define KOINE_MATRIX_TURN 2
#endif

/// How many elements of a sum tile each work-item holds.
#define MATRIX_ELEMENTS (MATRIX_SIZE * MATRIX_SIZE / MATRIX_LANES)
#define KOINE_MATRIX_COLUMNS (MATRIX_SIZE / KOINE_MATRIX_ACROSS)
#define KOINE_MATRIX_ROWS (MATRIX_ELEMENTS / KOINE_MATRIX_COLUMNS)

#define KOINE_MATRIX_FUNCTION static inline __attribute__((overloadable, always_inline))

// A GPU keeps a tile in registers only if every subscript is a constant.
#if MATRIX_LANES > 1
#define KOINE_MATRIX_FOR(i, count) _Pragma("unroll") for (uint i = 0; i < (count); ++i)
#else
#define KOINE_MATRIX_FOR(i, count) for (uint i = 0; i < (count); ++i)
#endif

typedef enum { MATRIX_ROW_MAJOR, MATRIX_COLUMN_MAJOR } matrix_layout;

__attribute__((overloadable)) uint koine_lane_in_full_warp(void);

/// Where `elements[i]` of this work-item lies in a sum tile.
KOINE_MATRIX_FUNCTION uint matrix_row(uint i) {
  const uint lane = koine_lane_in_full_warp();
  return (KOINE_MATRIX_APART == 1 ? lane / KOINE_MATRIX_ACROSS : lane % KOINE_MATRIX_APART) +
         i / KOINE_MATRIX_COLUMNS * (MATRIX_SIZE / KOINE_MATRIX_ROWS);
}
KOINE_MATRIX_FUNCTION uint koine_matrix_column(uint i, uint lane) {
  const uint turn = i % KOINE_MATRIX_COLUMNS / KOINE_MATRIX_TURN * KOINE_MATRIX_ACROSS +
                    lane / KOINE_MATRIX_APART % KOINE_MATRIX_ACROSS;
  return turn * KOINE_MATRIX_TURN + i % KOINE_MATRIX_TURN;
}
KOINE_MATRIX_FUNCTION uint matrix_column(uint i) {
  return koine_matrix_column(i, koine_lane_in_full_warp());
}

KOINE_MATRIX_FUNCTION size_t koine_matrix_place(uint row, uint column, size_t stride,
                                                matrix_layout layout) {
  return layout == MATRIX_ROW_MAJOR ? row * stride + column : column * stride + row;
}

// One number, read as a sum tile holds it or written from one.
KOINE_MATRIX_FUNCTION float koine_matrix_read(const half* p, size_t i) { return vload_half(i, p); }
KOINE_MATRIX_FUNCTION float koine_matrix_read(const bfloat16* p, size_t i) {
  return bfloat16_to_float(p[i]);
}
KOINE_MATRIX_FUNCTION float koine_matrix_read(const float* p, size_t i) { return p[i]; }
KOINE_MATRIX_FUNCTION int koine_matrix_read(const char* p, size_t i) { return p[i]; }
KOINE_MATRIX_FUNCTION int koine_matrix_read(const uchar* p, size_t i) { return p[i]; }
KOINE_MATRIX_FUNCTION int koine_matrix_read(const int* p, size_t i) { return p[i]; }
KOINE_MATRIX_FUNCTION void koine_matrix_write(half* p, size_t i, float x) {
  vstore_half_rte(x, i, p);
}
KOINE_MATRIX_FUNCTION void koine_matrix_write(bfloat16* p, size_t i, float x) {
  p[i].bits = bfloat16_from_float(x).bits;
}
KOINE_MATRIX_FUNCTION void koine_matrix_write(float* p, size_t i, float x) { p[i] = x; }
KOINE_MATRIX_FUNCTION void koine_matrix_write(int* p, size_t i, int x) { p[i] = x; }

KOINE_MATRIX_FUNCTION float koine_matrix_step(float a, float b, float sum) {
  return fma(a, b, sum);
}
KOINE_MATRIX_FUNCTION int koine_matrix_step(int a, int b, int sum) {
  return as_int((uint)(a * b) + (uint)sum);
}

// What another lane of the same row has. Koine's `sub_group_broadcast` lets each lane name another,
// and unlike a shuffle it waits for all.
#define koine_matrix_from_partner(x, bit) \
  sub_group_broadcast(x, koine_lane_in_full_warp() ^ (bit) * KOINE_MATRIX_APART)

#define KOINE_MATRIX_DEFINE_SUM(T)                                       \
  typedef struct {                                                       \
    T elements[MATRIX_ELEMENTS];                                         \
  } matrix_sum_##T;                                                      \
  KOINE_MATRIX_FUNCTION void matrix_fill(matrix_sum_##T* sum, T value) { \
    KOINE_MATRIX_FOR(i, MATRIX_ELEMENTS) sum->elements[i] = value;       \
  }
KOINE_MATRIX_DEFINE_SUM(float)
KOINE_MATRIX_DEFINE_SUM(int)

#if __KOINE_PTX__ && __KOINE_SM__ >= 80
#include <koine/matrix_factors_ptx.h>
#elif KOINE_MATRIX_MFMA || KOINE_MATRIX_WMMA
#include <koine/matrix_factors_amd.h>
#else
#include <koine/matrix_factors_plain.h>
#endif

#ifndef KOINE_MATRIX_TRY_WIDE_STORE
#define KOINE_MATRIX_TRY_WIDE_STORE(sum, p, stride) false
#endif

#define KOINE_MATRIX_DEFINE_TRANSFERS(T, Stored)                                                 \
  KOINE_MATRIX_FUNCTION void matrix_load(matrix_sum_##T* sum, const Stored* p, size_t stride,    \
                                         matrix_layout layout) {                                 \
    KOINE_MATRIX_FOR(i, MATRIX_ELEMENTS) {                                                       \
      sum->elements[i] = koine_matrix_read(                                                      \
          p, koine_matrix_place(matrix_row(i), matrix_column(i), stride, layout));               \
    }                                                                                            \
  }                                                                                              \
  KOINE_MATRIX_FUNCTION void matrix_store(const matrix_sum_##T* sum, Stored* p, size_t stride,   \
                                          matrix_layout layout) {                                \
    if (layout == MATRIX_ROW_MAJOR && KOINE_MATRIX_TRY_WIDE_STORE(sum, p, stride)) return;       \
    KOINE_MATRIX_FOR(i, MATRIX_ELEMENTS) {                                                       \
      koine_matrix_write(p, koine_matrix_place(matrix_row(i), matrix_column(i), stride, layout), \
                         sum->elements[i]);                                                      \
    }                                                                                            \
  }
KOINE_MATRIX_DEFINE_TRANSFERS(float, float)
KOINE_MATRIX_DEFINE_TRANSFERS(float, half)
KOINE_MATRIX_DEFINE_TRANSFERS(float, bfloat16)
KOINE_MATRIX_DEFINE_TRANSFERS(int, int)

#define KOINE_MATRIX_DEFINE_REDUCTION(name, combined)                                            \
  KOINE_MATRIX_FUNCTION void matrix_row_##name(matrix_sum_float* sum) {                          \
    KOINE_MATRIX_FOR(r, KOINE_MATRIX_ROWS) {                                                     \
      float x = sum->elements[r * KOINE_MATRIX_COLUMNS];                                         \
      KOINE_MATRIX_FOR(c, KOINE_MATRIX_COLUMNS - 1) {                                            \
        const float y = sum->elements[r * KOINE_MATRIX_COLUMNS + c + 1];                         \
        x = combined;                                                                            \
      }                                                                                          \
      for (uint bit = 1; bit < KOINE_MATRIX_ACROSS; bit *= 2) {                                  \
        const float y = koine_matrix_from_partner(x, bit);                                       \
        x = combined;                                                                            \
      }                                                                                          \
      KOINE_MATRIX_FOR(c, KOINE_MATRIX_COLUMNS) sum->elements[r * KOINE_MATRIX_COLUMNS + c] = x; \
    }                                                                                            \
  }
KOINE_MATRIX_DEFINE_REDUCTION(max, fmax(x, y))
KOINE_MATRIX_DEFINE_REDUCTION(sum, x + y)

#ifdef __cplusplus
template <class T>
struct koine_matrix_types;
#define KOINE_MATRIX_NAME_TYPES(T, Sum) \
  template <>                           \
  struct koine_matrix_types<T> {        \
    using a = matrix_a_##T;             \
    using b = matrix_b_##T;             \
    using sum = matrix_sum_##Sum;       \
  };
KOINE_MATRIX_NAME_TYPES(half, float)
KOINE_MATRIX_NAME_TYPES(bfloat16, float)
KOINE_MATRIX_NAME_TYPES(char, int)
KOINE_MATRIX_NAME_TYPES(uchar, int)

template <class T>
using matrix_a = typename koine_matrix_types<T>::a;
template <class T>
using matrix_b = typename koine_matrix_types<T>::b;
template <class T>
using matrix_sum = typename koine_matrix_types<T>::sum;
#endif
