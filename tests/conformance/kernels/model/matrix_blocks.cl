// c += a b for one block. The low bits of `layouts` say which of the three are column-major.
#include <koine/matrix_block.h>

#define LAYOUT(bit) (layouts >> (bit) & 1 ? MATRIX_COLUMN_MAJOR : MATRIX_ROW_MAJOR)

#define DEFINE_PRODUCT(T, Sum)                                                                     \
  kernel __attribute__((reqd_work_group_size(MATRIX_BLOCK_ITEMS, 1, 1))) void product_##T(         \
      global const T* a, global const T* b, global Sum* c, uint rows, uint columns, uint depth,    \
      uint stride, uint layouts) {                                                                 \
    local matrix_stage stage;                                                                      \
    matrix_block_##Sum sums;                                                                       \
    matrix_load(&sums, c, stride, LAYOUT(2), rows, columns);                                       \
    matrix_mad(&sums, a, stride, LAYOUT(0), b, stride, LAYOUT(1), rows, columns, depth, &stage);   \
    matrix_store(&sums, c, stride, LAYOUT(2), rows, columns);                                      \
  }
DEFINE_PRODUCT(bfloat16, float)
DEFINE_PRODUCT(char, int)
