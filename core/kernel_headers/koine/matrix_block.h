// Blocks of 128 by 256 sums, which a whole work-group makes from matrices in global memory.
#pragma once

#include <koine/matrix.h>

#define MATRIX_BLOCK_ROWS 128
#define MATRIX_BLOCK_COLUMNS 256
/// The size of the work-group.
#define MATRIX_BLOCK_ITEMS (8 * MATRIX_LANES)
/// How many tiles of a block each sub-group holds.
#define MATRIX_BLOCK_TILES 16

// A sub-group's tiles make a rectangle, this many wide. A square takes the fewest loads of factors,
// but Hopper's instruction gives each warp a strip.
#if __KOINE_SM_90A__
#define KOINE_BLOCK_ACROSS 16
#else
#define KOINE_BLOCK_ACROSS 4
#endif
#define KOINE_BLOCK_DOWN (MATRIX_BLOCK_TILES / KOINE_BLOCK_ACROSS)
#define KOINE_BLOCK_ABREAST (MATRIX_BLOCK_COLUMNS / MATRIX_SIZE / KOINE_BLOCK_ACROSS)

/// Where `tiles[t]` of this sub-group starts in a block.
KOINE_MATRIX_FUNCTION uint matrix_block_row(uint t) {
  return (get_sub_group_id() / KOINE_BLOCK_ABREAST * KOINE_BLOCK_DOWN + t / KOINE_BLOCK_ACROSS) *
         MATRIX_SIZE;
}
KOINE_MATRIX_FUNCTION uint matrix_block_column(uint t) {
  return (get_sub_group_id() % KOINE_BLOCK_ABREAST * KOINE_BLOCK_ACROSS + t % KOINE_BLOCK_ACROSS) *
         MATRIX_SIZE;
}

#define KOINE_BLOCK_DEFINE_SUM(T)                                                 \
  typedef struct {                                                                \
    matrix_sum_##T tiles[MATRIX_BLOCK_TILES];                                     \
  } matrix_block_##T;                                                             \
  KOINE_MATRIX_FUNCTION void matrix_fill(matrix_block_##T* block, T value) {      \
    KOINE_MATRIX_FOR(t, MATRIX_BLOCK_TILES) matrix_fill(&block->tiles[t], value); \
  }
KOINE_BLOCK_DEFINE_SUM(float)
KOINE_BLOCK_DEFINE_SUM(int)

#define KOINE_BLOCK_DEFINE_TRANSFERS(T, Stored)                                                    \
  KOINE_MATRIX_FUNCTION void matrix_load(matrix_block_##T* block, const Stored* p, size_t stride,  \
                                         matrix_layout layout, uint rows, uint columns) {          \
    KOINE_MATRIX_FOR(t, MATRIX_BLOCK_TILES) {                                                      \
      KOINE_MATRIX_FOR(i, MATRIX_ELEMENTS) {                                                       \
        const uint row = matrix_block_row(t) + matrix_row(i),                                      \
                   column = matrix_block_column(t) + matrix_column(i);                             \
        block->tiles[t].elements[i] =                                                              \
            row < rows && column < columns                                                         \
                ? koine_matrix_read(p, koine_matrix_place(row, column, stride, layout))            \
                : 0;                                                                               \
      }                                                                                            \
    }                                                                                              \
  }                                                                                                \
  KOINE_MATRIX_FUNCTION void matrix_store(const matrix_block_##T* block, Stored* p, size_t stride, \
                                          matrix_layout layout, uint rows, uint columns) {         \
    KOINE_MATRIX_FOR(t, MATRIX_BLOCK_TILES) {                                                      \
      const uint top = matrix_block_row(t), left = matrix_block_column(t);                         \
      if (layout == MATRIX_ROW_MAJOR && top + MATRIX_SIZE <= rows &&                               \
          left + MATRIX_SIZE <= columns &&                                                         \
          KOINE_MATRIX_TRY_WIDE_STORE(&block->tiles[t], p + top * stride + left, stride)) {        \
        continue;                                                                                  \
      }                                                                                            \
      KOINE_MATRIX_FOR(i, MATRIX_ELEMENTS) {                                                       \
        const uint row = top + matrix_row(i), column = left + matrix_column(i);                    \
        if (row < rows && column < columns)                                                        \
          koine_matrix_write(p, koine_matrix_place(row, column, stride, layout),                   \
                             block->tiles[t].elements[i]);                                         \
      }                                                                                            \
    }                                                                                              \
  }
KOINE_BLOCK_DEFINE_TRANSFERS(float, float)
KOINE_BLOCK_DEFINE_TRANSFERS(float, half)
KOINE_BLOCK_DEFINE_TRANSFERS(float, bfloat16)
KOINE_BLOCK_DEFINE_TRANSFERS(int, int)

/// A factor as it lies in memory: runs of neighbouring elements, which are copied in chunks of 16
/// bytes. Whatever lies beyond it counts as zeros.
typedef struct {
  uint runs, run_length;  ///< In elements.
  size_t stride;          ///< In bytes.
  uint element_size;
  bool runs_along_depth;  ///< They are rows of A, or columns of B.
  bool is_aligned;
} koine_block_factor;

KOINE_MATRIX_FUNCTION koine_block_factor koine_block_describe(const global void* p, size_t stride,
                                                              uint element_size,
                                                              bool runs_along_depth, uint width,
                                                              uint depth) {
  const koine_block_factor factor = {runs_along_depth ? width : depth,
                                     runs_along_depth ? depth : width,
                                     stride * element_size,
                                     element_size,
                                     runs_along_depth,
                                     ((size_t)p | stride * element_size) % 16 == 0};
  return factor;
}

/// How many bytes the factor has of the chunk that starts at that element of that run.
KOINE_MATRIX_FUNCTION uint koine_block_bytes_at(koine_block_factor factor, uint run, uint along) {
  return run < factor.runs ? min(sub_sat(factor.run_length, along), 16 / factor.element_size) *
                                 factor.element_size
                           : 0;
}
KOINE_MATRIX_FUNCTION size_t koine_block_offset_at(koine_block_factor factor, uint run,
                                                   uint along) {
  return run * factor.stride + (size_t)along * factor.element_size;
}

KOINE_MATRIX_FUNCTION uint4 koine_block_read(const global uchar* p, koine_block_factor factor,
                                             uint run, uint along) {
  const uint present = koine_block_bytes_at(factor, run, along);
  const size_t first = koine_block_offset_at(factor, run, along);
  if (present == 16 && factor.is_aligned) return *(const global uint4*)(p + first);
  ulong low = 0, high = 0;
#pragma nounroll
  for (uint i = 0; i < present; i += factor.element_size) {
    const ulong bits =
        factor.element_size == 1 ? p[first + i] : *(const global ushort*)(p + first + i);
    low |= i < 8 ? bits << i * 8 : 0;
    high |= i < 8 ? 0 : bits << i % 8 * 8;
  }
  return as_uint4((ulong2)(low, high));
}

#define KOINE_BLOCK_DEFINE_MAD(T, Sum, multiply)                                                 \
  KOINE_MATRIX_FUNCTION void matrix_mad(                                                         \
      matrix_block_##Sum* block, const global T* a, size_t a_stride, matrix_layout a_layout,     \
      const global T* b, size_t b_stride, matrix_layout b_layout, uint rows, uint columns,       \
      uint depth, local matrix_stage* stage) {                                                   \
    multiply(                                                                                    \
        block, (const global uchar*)a,                                                           \
        koine_block_describe(a, a_stride, sizeof(T), a_layout == MATRIX_ROW_MAJOR, rows, depth), \
        (const global uchar*)b,                                                                  \
        koine_block_describe(b, b_stride, sizeof(T), b_layout == MATRIX_COLUMN_MAJOR, columns,   \
                             depth),                                                             \
        depth, stage->koine_chunks);                                                             \
  }

#include <koine/matrix_block_tiles.h>
#if __KOINE_SM_90A__
#include <koine/matrix_block_sm_90a.h>
typedef struct {
  uint4 koine_chunks[KOINE_BLOCK_RING_CHUNKS];
} matrix_stage;
KOINE_BLOCK_DEFINE_MAD(half, float, koine_block_by_warp_groups_half)
KOINE_BLOCK_DEFINE_MAD(bfloat16, float, koine_block_by_warp_groups_bfloat16)
#else
typedef struct {
  uint4 koine_chunks[KOINE_BLOCK_ROOM(MATRIX_BLOCK_ROWS + MATRIX_BLOCK_COLUMNS)];
} matrix_stage;
KOINE_BLOCK_DEFINE_MAD(half, float, koine_block_by_tiles_half)
KOINE_BLOCK_DEFINE_MAD(bfloat16, float, koine_block_by_tiles_bfloat16)
#endif
KOINE_BLOCK_DEFINE_MAD(char, int, koine_block_by_tiles_char)
KOINE_BLOCK_DEFINE_MAD(uchar, int, koine_block_by_tiles_uchar)

#ifdef __cplusplus
matrix_block_float koine_block_of(matrix_sum_float);
matrix_block_int koine_block_of(matrix_sum_int);
template <class T>
using matrix_block = decltype(koine_block_of(matrix_sum<T>{}));
#endif
