// Arithmetic on vectors of `half`, two lanes at a time, for a target that has defined
// `koine_add_pair`, `koine_subtract_pair`, `koine_multiply_pair` and `koine_fma_pair` on `uint`.
#pragma once

#include "types.h"

#define BY_HALVES(V, name) \
  SUPPLIED V name(V x, V y) { return (V)(name(x.lo, y.lo), name(x.hi, y.hi)); }
#define DEFINE_PAIRWISE(name)                                                                     \
  SUPPLIED half2 name(half2 x, half2 y) { return as_half2(name##_pair(as_uint(x), as_uint(y))); } \
  BY_HALVES(half4, name) BY_HALVES(half8, name) BY_HALVES(half16, name)
DEFINE_PAIRWISE(koine_add)
DEFINE_PAIRWISE(koine_subtract)
DEFINE_PAIRWISE(koine_multiply)

#define FUSED_BY_HALVES(V, name) \
  SUPPLIED V name(V a, V b, V c) { return (V)(name(a.lo, b.lo, c.lo), name(a.hi, b.hi, c.hi)); }
#define DEFINE_FUSED(name)                                               \
  SUPPLIED half2 name(half2 a, half2 b, half2 c) {                       \
    return as_half2(koine_fma_pair(as_uint(a), as_uint(b), as_uint(c))); \
  }                                                                      \
  FUSED_BY_HALVES(half4, name) FUSED_BY_HALVES(half8, name) FUSED_BY_HALVES(half16, name)
DEFINE_FUSED(fma)
DEFINE_FUSED(mad)
