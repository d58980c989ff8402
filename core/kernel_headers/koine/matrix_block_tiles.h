// Part of <koine/matrix_block.h>: the product from each sub-group's tiles, on any device.
//
// The factors come through local memory in slices that are 64 bytes deep, and the next slice is
// read into registers while the present one is multiplied. A spare chunk after each run spreads the
// runs over the banks of local memory.
#pragma once

#define KOINE_BLOCK_SLICE_CHUNKS 4
/// The chunks of local memory for a slice of that many rows of A, or columns of B.
#define KOINE_BLOCK_ROOM(width) ((width) * (KOINE_BLOCK_SLICE_CHUNKS + 1))
/// The chunks of such a slice that each work-item copies.
#define KOINE_BLOCK_SHARE(width) ((width) * KOINE_BLOCK_SLICE_CHUNKS / MATRIX_BLOCK_ITEMS)

KOINE_MATRIX_FUNCTION uint koine_block_chunks_in_run(koine_block_factor factor, uint width) {
  return factor.runs_along_depth ? KOINE_BLOCK_SLICE_CHUNKS : width * factor.element_size / 16;
}

KOINE_MATRIX_FUNCTION void koine_block_fetch(uint4* held, const global uchar* p,
                                             koine_block_factor factor, uint width, uint start) {
  const uint in_run = koine_block_chunks_in_run(factor, width);
  KOINE_MATRIX_FOR(i, KOINE_BLOCK_SHARE(width)) {
    const uint chunk = get_local_linear_id() + i * MATRIX_BLOCK_ITEMS;
    const uint run = chunk / in_run, along = chunk % in_run * (16 / factor.element_size);
    held[i] = koine_block_read(p, factor, factor.runs_along_depth ? run : start + run,
                               factor.runs_along_depth ? start + along : along);
  }
}

KOINE_MATRIX_FUNCTION void koine_block_put(const uint4* held, local uint4* room,
                                           koine_block_factor factor, uint width) {
  KOINE_MATRIX_FOR(i, KOINE_BLOCK_SHARE(width)) {
    const uint chunk = get_local_linear_id() + i * MATRIX_BLOCK_ITEMS;
    room[chunk + chunk / koine_block_chunks_in_run(factor, width)] = held[i];
  }
}

#define KOINE_BLOCK_DEFINE_BY_TILES(T, Sum)                                                        \
  KOINE_MATRIX_FUNCTION void koine_block_multiply_slice(                                           \
      matrix_block_##Sum* block, const local T* a, koine_block_factor of_a, const local T* b,      \
      koine_block_factor of_b) {                                                                   \
    const uint in_chunk = 16 / sizeof(T);                                                          \
    const uint a_stride = (koine_block_chunks_in_run(of_a, MATRIX_BLOCK_ROWS) + 1) * in_chunk;     \
    const uint b_stride = (koine_block_chunks_in_run(of_b, MATRIX_BLOCK_COLUMNS) + 1) * in_chunk;  \
    const matrix_layout a_layout = of_a.runs_along_depth ? MATRIX_ROW_MAJOR : MATRIX_COLUMN_MAJOR; \
    const matrix_layout b_layout = of_b.runs_along_depth ? MATRIX_COLUMN_MAJOR : MATRIX_ROW_MAJOR; \
    for (uint k = 0; k < KOINE_BLOCK_SLICE_CHUNKS * in_chunk; k += MATRIX_SIZE) {                  \
      matrix_a_##T left[KOINE_BLOCK_DOWN];                                                         \
      matrix_b_##T right;                                                                          \
      KOINE_MATRIX_FOR(down, KOINE_BLOCK_DOWN) {                                                   \
        const uint row = matrix_block_row(down * KOINE_BLOCK_ACROSS);                              \
        matrix_load_aligned(&left[down], a + koine_matrix_place(row, k, a_stride, a_layout),       \
                            a_stride, a_layout);                                                   \
      }                                                                                            \
      KOINE_MATRIX_FOR(across, KOINE_BLOCK_ACROSS) {                                               \
        const uint column = matrix_block_column(across);                                           \
        matrix_load_aligned(&right, b + koine_matrix_place(k, column, b_stride, b_layout),         \
                            b_stride, b_layout);                                                   \
        KOINE_MATRIX_FOR(down, KOINE_BLOCK_DOWN) {                                                 \
          matrix_mad(&block->tiles[down * KOINE_BLOCK_ACROSS + across], &left[down], &right);      \
        }                                                                                          \
      }                                                                                            \
    }                                                                                              \
  }                                                                                                \
                                                                                                   \
  KOINE_MATRIX_FUNCTION void koine_block_by_tiles_##T(                                             \
      matrix_block_##Sum* block, const global uchar* a, koine_block_factor of_a,                   \
      const global uchar* b, koine_block_factor of_b, uint depth, local uint4* near_a) {           \
    const uint slice = KOINE_BLOCK_SLICE_CHUNKS * 16 / sizeof(T),                                  \
               slices = ((ulong)depth + slice - 1) / slice;                                        \
    local uint4* near_b = near_a + KOINE_BLOCK_ROOM(MATRIX_BLOCK_ROWS);                            \
    uint4 next_a[KOINE_BLOCK_SHARE(MATRIX_BLOCK_ROWS)],                                            \
        next_b[KOINE_BLOCK_SHARE(MATRIX_BLOCK_COLUMNS)];                                           \
    for (uint next = 0; next <= slices; ++next) {                                                  \
      koine_block_fetch(next_a, a, of_a, MATRIX_BLOCK_ROWS, next* slice);                          \
      koine_block_fetch(next_b, b, of_b, MATRIX_BLOCK_COLUMNS, next* slice);                       \
      if (next != 0)                                                                               \
        koine_block_multiply_slice(block, (const local T*)near_a, of_a, (const local T*)near_b,    \
                                   of_b);                                                          \
      barrier(CLK_LOCAL_MEM_FENCE);                                                                \
      koine_block_put(next_a, near_a, of_a, MATRIX_BLOCK_ROWS);                                    \
      koine_block_put(next_b, near_b, of_b, MATRIX_BLOCK_COLUMNS);                                 \
      barrier(CLK_LOCAL_MEM_FENCE);                                                                \
    }                                                                                              \
  }
KOINE_BLOCK_DEFINE_BY_TILES(half, float)
KOINE_BLOCK_DEFINE_BY_TILES(bfloat16, float)
KOINE_BLOCK_DEFINE_BY_TILES(char, int)
KOINE_BLOCK_DEFINE_BY_TILES(uchar, int)
