// The geometric functions, for float and double. They are Koine's on every target: drivers sum in
// different orders, and some get `normalize` of zero wrong.
#ifndef T
#include "types.h"
#define EACH "geometric.cl"
#include "each/real.h"

#define DEFINE_FAST(V)                                                  \
  STANDARD float fast_length(V p) { return half_sqrt(dot(p, p)); }      \
  STANDARD float fast_distance(V p, V q) { return fast_length(p - q); } \
  STANDARD V fast_normalize(V p) {                                      \
    const float square = dot(p, p);                                     \
    return square < FLT_MIN ? p : p * half_rsqrt(square);               \
  }
DEFINE_FAST(float)
DEFINE_FAST(float2)
DEFINE_FAST(float3)
DEFINE_FAST(float4)

#else

#define T2 VECTOR(T, 2)
#define T3 VECTOR(T, 3)
#define T4 VECTOR(T, 4)

SUPPLIED T dot(T p, T q) { return p * q; }
SUPPLIED T dot(T2 p, T2 q) { return fma(p.y, q.y, p.x * q.x); }
SUPPLIED T dot(T3 p, T3 q) { return fma(p.z, q.z, dot(p.xy, q.xy)); }
SUPPLIED T dot(T4 p, T4 q) { return fma(p.w, q.w, dot(p.xyz, q.xyz)); }

SUPPLIED T3 cross(T3 p, T3 q) {
  // Both products are rounded, so that the cross product of a vector with itself is zero.
  const T3 forward = p.yzx * q.zxy;
  const T3 backward = p.zxy * q.yzx;
  return forward - backward;
}

SUPPLIED T4 cross(T4 p, T4 q) { return (T4)(cross(p.xyz, q.xyz), 0); }

SUPPLIED T length(T p) { return fabs(p); }
SUPPLIED T distance(T p, T q) { return fabs(p - q); }
SUPPLIED T normalize(T p) { return p == 0 || isnan(p) ? p : copysign((T)1, p); }

/// Whether a sum of squares has neither overflowed nor lost bits to underflow.
SUPPLIED bool koine_is_sound(T square) {
  return square >= PER_PRECISION(0x1p-100f, 0x1p-960) && square < HIGHEST;
}

/// The power of two that brings a vector with an unsound sum of squares into range.
SUPPLIED T koine_rescaling(T square) {
  return square < 1 ? PER_PRECISION(0x1p100f, 0x1p600) : PER_PRECISION(0x1p-80f, 0x1p-600);
}

#define DEFINE_NORMS(V)                                                       \
  SUPPLIED T length(V p) {                                                    \
    T square = dot(p, p);                                                     \
    T undo = 1;                                                               \
    if (!koine_is_sound(square)) {                                            \
      const T scale = koine_rescaling(square);                                \
      square = dot(p * scale, p * scale);                                     \
      undo = 1 / scale;                                                       \
    }                                                                         \
    return sqrt(square) * undo;                                               \
  }                                                                           \
                                                                              \
  SUPPLIED T distance(V p, V q) { return length(p - q); }                     \
                                                                              \
  SUPPLIED V normalize(V p) {                                                 \
    const T square = dot(p, p);                                               \
    if (koine_is_sound(square)) return p * rsqrt(square);                     \
    const T scale = koine_rescaling(square);                                  \
    V scaled = p * scale;                                                     \
    const bool has_infinity = isinf(dot(scaled, scaled));                     \
    if (has_infinity) scaled = copysign(isinf(p) ? (V)1 : (V)0, p);           \
    if (dot(scaled, scaled) == 0) return p;                                   \
    const T factor = rsqrt(dot(scaled, scaled));                              \
    /* Scaling down first would lose the smallest lanes. */                   \
    return scale < 1 && !has_infinity ? p * factor * scale : scaled * factor; \
  }
DEFINE_NORMS(T2)
DEFINE_NORMS(T3)
DEFINE_NORMS(T4)

#endif
