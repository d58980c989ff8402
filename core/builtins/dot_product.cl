// cl_khr_integer_dot_product. A target with an instruction for it defines `koine_dot_bytes`.
#include "types.h"

/// `sum` plus the products of four pairs of bytes, modulo 2^32. The types give the bytes' signs.
#define DEFINE_DOT(signs, Result, A, Bytes_a, B, Bytes_b)                                       \
  SUPPLIED uint koine_dot_bytes(A a, B b, uint sum) {                                           \
    const int4 products = convert_int4(AS(Bytes_a, a)) * convert_int4(AS(Bytes_b, b));          \
    return sum + (uint)(products.x + products.y + products.z + products.w);                     \
  }                                                                                             \
  SUPPLIED Result dot_4x8packed_##signs##_##Result(uint a, uint b) {                            \
    return koine_dot_bytes((A)a, (B)b, 0U);                                                     \
  }                                                                                             \
  SUPPLIED Result dot_acc_sat_4x8packed_##signs##_##Result(uint a, uint b, Result sum) {        \
    return add_sat((Result)koine_dot_bytes((A)a, (B)b, 0U), sum);                               \
  }                                                                                             \
  SUPPLIED Result dot(Bytes_a a, Bytes_b b) { return koine_dot_bytes(AS(A, a), AS(B, b), 0U); } \
  SUPPLIED Result dot_acc_sat(Bytes_a a, Bytes_b b, Result sum) { return add_sat(dot(a, b), sum); }
DEFINE_DOT(uu, uint, uint, uchar4, uint, uchar4)
DEFINE_DOT(ss, int, int, char4, int, char4)
DEFINE_DOT(us, int, uint, uchar4, int, char4)
DEFINE_DOT(su, int, int, char4, uint, uchar4)
