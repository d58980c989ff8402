// Part of <koine/matrix.h>: the factors, in plain arithmetic. Each lane holds all of the rows of A,
// and all of the columns of B, that its own sums need, so a product takes no exchange.
#pragma once

KOINE_MATRIX_FUNCTION bool matrix_is_accelerated(void) { return false; }

#define KOINE_MATRIX_DEFINE_ALIGNED(Tile, T)                                                \
  KOINE_MATRIX_FUNCTION void matrix_load_aligned(Tile* tile, const local T* p, uint stride, \
                                                 matrix_layout layout) {                    \
    matrix_load(tile, p, stride, layout);                                                   \
  }

#define KOINE_MATRIX_DEFINE_FACTORS(T, Sum)                                                     \
  typedef struct {                                                                              \
    Sum koine_rows[KOINE_MATRIX_ROWS][MATRIX_SIZE];                                             \
  } matrix_a_##T;                                                                               \
  typedef struct {                                                                              \
    Sum koine_columns[MATRIX_SIZE][KOINE_MATRIX_COLUMNS];                                       \
  } matrix_b_##T;                                                                               \
                                                                                                \
  KOINE_MATRIX_FUNCTION void matrix_load(matrix_a_##T* a, const T* p, size_t stride,            \
                                         matrix_layout layout) {                                \
    KOINE_MATRIX_FOR(r, KOINE_MATRIX_ROWS) {                                                    \
      const uint row = matrix_row(r * KOINE_MATRIX_COLUMNS);                                    \
      KOINE_MATRIX_FOR(k, MATRIX_SIZE) {                                                        \
        a->koine_rows[r][k] = koine_matrix_read(p, koine_matrix_place(row, k, stride, layout)); \
      }                                                                                         \
    }                                                                                           \
  }                                                                                             \
  KOINE_MATRIX_FUNCTION void matrix_load(matrix_b_##T* b, const T* p, size_t stride,            \
                                         matrix_layout layout) {                                \
    KOINE_MATRIX_FOR(k, MATRIX_SIZE) {                                                          \
      KOINE_MATRIX_FOR(c, KOINE_MATRIX_COLUMNS) {                                               \
        b->koine_columns[k][c] =                                                                \
            koine_matrix_read(p, koine_matrix_place(k, matrix_column(c), stride, layout));      \
      }                                                                                         \
    }                                                                                           \
  }                                                                                             \
  KOINE_MATRIX_DEFINE_ALIGNED(matrix_a_##T, T)                                                  \
  KOINE_MATRIX_DEFINE_ALIGNED(matrix_b_##T, T)                                                  \
                                                                                                \
  KOINE_MATRIX_FUNCTION void matrix_mad(matrix_sum_##Sum* sum, const matrix_a_##T* a,           \
                                        const matrix_b_##T* b) {                                \
    KOINE_MATRIX_FOR(r, KOINE_MATRIX_ROWS) {                                                    \
      KOINE_MATRIX_FOR(k, MATRIX_SIZE) {                                                        \
        KOINE_MATRIX_FOR(c, KOINE_MATRIX_COLUMNS) {                                             \
          const uint i = r * KOINE_MATRIX_COLUMNS + c;                                          \
          sum->elements[i] =                                                                    \
              koine_matrix_step(a->koine_rows[r][k], b->koine_columns[k][c], sum->elements[i]); \
        }                                                                                       \
      }                                                                                         \
    }                                                                                           \
  }
KOINE_MATRIX_DEFINE_FACTORS(half, float)
KOINE_MATRIX_DEFINE_FACTORS(bfloat16, float)
KOINE_MATRIX_DEFINE_FACTORS(char, int)
KOINE_MATRIX_DEFINE_FACTORS(uchar, int)

#define KOINE_MATRIX_DEFINE_CONVERSION(T)                                                   \
  KOINE_MATRIX_FUNCTION void matrix_convert(matrix_a_##T* a, const matrix_sum_float* sum) { \
    const uint first_in_row =                                                               \
        koine_lane_in_full_warp() / KOINE_MATRIX_ACROSS * KOINE_MATRIX_ACROSS;              \
    KOINE_MATRIX_FOR(i, MATRIX_ELEMENTS) {                                                  \
      bfloat16 bits;                                                                        \
      koine_matrix_write((T*)&bits, 0, sum->elements[i]);                                   \
      const float rounded = koine_matrix_read((const T*)&bits, 0);                          \
      KOINE_MATRIX_FOR(other, KOINE_MATRIX_ACROSS) {                                        \
        a->koine_rows[i / KOINE_MATRIX_COLUMNS][koine_matrix_column(i, other)] =            \
            sub_group_broadcast(rounded, first_in_row + other);                             \
      }                                                                                     \
    }                                                                                       \
  }
KOINE_MATRIX_DEFINE_CONVERSION(half)
KOINE_MATRIX_DEFINE_CONVERSION(bfloat16)
