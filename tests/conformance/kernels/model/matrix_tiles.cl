// Each sub-group multiplies matrices of its own: a of 16 by 32, and b of 32 by 16.
#include <koine/matrix.h>

#define OWN(size) (get_sub_group_id() * (size))
#define NEXT(layout, along) (layout == along ? MATRIX_SIZE : MATRIX_SIZE * MATRIX_SIZE)

// `out` starts as the first sum. Its second half gets the same through local memory, transposed.
#define DEFINE_PRODUCT(T, Sum)                                                                    \
  kernel void product_##T(global const T* a, global const T* b, global Sum* out, int by_columns) { \
    local uint4 room[2][64 * sizeof(T)];                                                           \
    for (uint i = get_local_id(0); i < 64 * sizeof(T); i += get_local_size(0)) {                   \
      room[0][i] = ((global const uint4*)a)[i];                                                    \
      room[1][i] = ((global const uint4*)b)[i];                                                    \
    }                                                                                              \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    const matrix_layout layout = by_columns ? MATRIX_COLUMN_MAJOR : MATRIX_ROW_MAJOR;              \
    const uint a_stride = by_columns ? 16 : 32, b_stride = by_columns ? 32 : 16;                   \
    matrix_a_##T left;                                                                             \
    matrix_b_##T right;                                                                            \
    matrix_sum_##Sum direct, staged;                                                               \
    matrix_load(&direct, out + OWN(256), 16, MATRIX_ROW_MAJOR);                                    \
    staged = direct;                                                                               \
    for (uint step = 0; step < 2; ++step) {                                                        \
      const uint in_a = OWN(512) + step * NEXT(layout, MATRIX_ROW_MAJOR);                          \
      const uint in_b = OWN(512) + step * NEXT(layout, MATRIX_COLUMN_MAJOR);                       \
      matrix_load(&left, a + in_a, a_stride, layout);                                              \
      matrix_load(&right, b + in_b, b_stride, layout);                                             \
      matrix_mad(&direct, &left, &right);                                                          \
      matrix_load_aligned(&left, (local const T*)room[0] + in_a, a_stride, layout);                \
      matrix_load_aligned(&right, (local const T*)room[1] + in_b, b_stride, layout);               \
      matrix_mad(&staged, &left, &right);                                                          \
    }                                                                                              \
    matrix_store(&direct, out + OWN(256), 16, MATRIX_ROW_MAJOR);                                   \
    matrix_store(&staged, out + 512 + OWN(256), 16, MATRIX_COLUMN_MAJOR);                          \
  }
DEFINE_PRODUCT(half, float)
DEFINE_PRODUCT(bfloat16, float)
DEFINE_PRODUCT(char, int)
DEFINE_PRODUCT(uchar, int)

// Element (r, c) starts as 256 + 16 r + c. `identity` has `half`s, and then `bfloat16`s.
kernel void rows(global const ushort* identity, global float* out) {
  matrix_sum_float numbers, result;
  for (uint i = 0; i < MATRIX_ELEMENTS; ++i) numbers.elements[i] = 256 + 16 * matrix_row(i) + matrix_column(i);
  result = numbers;
  matrix_row_max(&result);
  matrix_store(&result, out, 16, MATRIX_ROW_MAJOR);
  result = numbers;
  matrix_row_sum(&result);
  matrix_store(&result, out + 256, 16, MATRIX_ROW_MAJOR);

#define CONVERT(T, part)                                                                \
  matrix_a_##T a_##T;                                                                   \
  matrix_b_##T b_##T;                                                                   \
  matrix_convert(&a_##T, &numbers);                                                     \
  matrix_load(&b_##T, (global const T*)(identity + 256 * part), 16, MATRIX_ROW_MAJOR);  \
  matrix_fill(&result, 0.5f);                                                           \
  matrix_mad(&result, &a_##T, &b_##T);                                                  \
  matrix_store(&result, out + 512 + 256 * part, 16, MATRIX_ROW_MAJOR);
  CONVERT(half, 0)
  CONVERT(bfloat16, 1)
}

kernel void acceleration(global int* out) {
  out[0] = matrix_is_accelerated();
#if __KOINE_SM__ >= 80 || KOINE_MATRIX_MFMA || KOINE_MATRIX_WMMA
  out[1] = 1;
#else
  out[1] = 0;
#endif
}
