// Arithmetic on `half`, and the functions for which going through `float` would be wrong.
#include "types.h"

// A float has more than twice the bits of a half, so rounding twice changes nothing here.
SUPPLIED half koine_add(half x, half y) { return (float)x + (float)y; }
SUPPLIED half koine_subtract(half x, half y) { return (float)x - (float)y; }
SUPPLIED half koine_multiply(half x, half y) { return (float)x * (float)y; }
SUPPLIED half koine_divide(half x, half y) { return (float)x / (float)y; }

SUPPLIED half fma(half a, half b, half c) {
  const float product = (float)a * (float)b;  // Exact.
  const float addend = c;
  const float sum = product + addend;
  const float added = sum - product;
  const float error = (product - (sum - added)) + (addend - added);
  // An inexact sum is rounded to odd, so that the rounding to half cannot take it for a tie.
  const bool is_off = isfinite(sum) && error != 0 && (as_uint(sum) & 1) == 0;
  return is_off ? as_float(as_uint(sum) + (signbit(error) == signbit(sum) ? 1 : -1)) : sum;
}

SUPPLIED half mad(half a, half b, half c) { return fma(a, b, c); }
SUPPLIED half fabs(half x) { return as_half((ushort)(as_ushort(x) & 0x7fff)); }
SUPPLIED half nan(ushort code) { return as_half((ushort)(0x7e00 | (code & 0x1ff))); }

SUPPLIED half copysign(half x, half y) {
  return as_half((ushort)((as_ushort(x) & 0x7fff) | (as_ushort(y) & 0x8000)));
}

SUPPLIED half nextafter(half x, half y) {
  if (isnan(x)) return x;
  if (x == y || isnan(y)) return y;
  if ((float)x == 0) return copysign(as_half((ushort)1), y);
  const bool grows = (x < y) != signbit(x);
  return as_half((ushort)(as_ushort(x) + (grows ? 1 : -1)));
}

SUPPLIED half fract(half x, half* whole) {
  float below;
  const float fraction = fract((float)x, &below);
  *whole = below;
  return fraction > 0x1.ffcp-1f ? 0x1.ffcp-1f : fraction;
}

#define DEFINE_WITH_SECOND_RESULT(name)        \
  SUPPLIED half name(half x, half* second) {   \
    float wide;                                \
    const float first = name((float)x, &wide); \
    *second = wide;                            \
    return first;                              \
  }
DEFINE_WITH_SECOND_RESULT(modf)
DEFINE_WITH_SECOND_RESULT(sincos)

#define DEFINE_GEOMETRIC(V, widen, narrow)                                  \
  SUPPLIED half dot(V p, V q) { return dot(widen(p), widen(q)); }           \
  SUPPLIED half length(V p) { return length(widen(p)); }                    \
  SUPPLIED half distance(V p, V q) { return distance(widen(p), widen(q)); } \
  SUPPLIED V normalize(V p) { return narrow(normalize(widen(p))); }
DEFINE_GEOMETRIC(half2, convert_float2, convert_half2)
DEFINE_GEOMETRIC(half3, convert_float3, convert_half3)
DEFINE_GEOMETRIC(half4, convert_float4, convert_half4)

SUPPLIED half3 cross(half3 p, half3 q) {
  return convert_half3(cross(convert_float3(p), convert_float3(q)));
}

SUPPLIED half4 cross(half4 p, half4 q) {
  return convert_half4(cross(convert_float4(p), convert_float4(q)));
}
