// The driver's functions, with the special values that drivers have been seen to get wrong.
#include "types.h"

#define DRIVERS(T, name) INTRINSIC(#name "($0)") T koine_drivers_##name(T);

// Signs of zeros are set on the bits, since Mesa's arithmetic does not keep them.
#define DEFINE_HALF_TURN_FUNCTIONS(T, Bits)                                                      \
  DRIVERS(T, atanpi)                                                                             \
  DRIVERS(T, cospi)                                                                              \
  DRIVERS(T, sinpi)                                                                              \
  DRIVERS(T, tanpi)                                                                              \
  /* `x`, but a zero is negative if `sign` is negative or `flips`, and not both. */              \
  SUPPLIED T koine_sign_zero(T x, T sign, bool flips) {                                          \
    const Bits top = (Bits)1 << (8 * sizeof(T) - 1);                                             \
    return AS(T,                                                                                 \
              AS(Bits, x) << 1 != 0 ? AS(Bits, x) : (AS(Bits, sign) & top) ^ (flips ? top : 0)); \
  }                                                                                              \
  SUPPLIED T atanpi(T x) { return koine_sign_zero(koine_drivers_atanpi(x), x, false); }          \
  SUPPLIED T cospi(T x) { return koine_sign_zero(koine_drivers_cospi(x), (T)1, false); }         \
  SUPPLIED T sinpi(T x) { return koine_sign_zero(koine_drivers_sinpi(x), x, false); }            \
  SUPPLIED T tanpi(T x) {                                                                        \
    const bool is_odd = x * 0.5f != trunc(x * 0.5f) && x == trunc(x);                            \
    return koine_sign_zero(koine_drivers_tanpi(x), x, is_odd);                                   \
  }
DEFINE_HALF_TURN_FUNCTIONS(float, uint)
DEFINE_HALF_TURN_FUNCTIONS(double, ulong)

INTRINSIC("rootn($0, $1)") float koine_drivers_rootn(float, int);
SUPPLIED float rootn(float x, int n) { return n == 1 ? x : koine_drivers_rootn(x, n); }

INTRINSIC("nextafter($0, $1)") float koine_drivers_nextafter(float, float);
SUPPLIED float nextafter(float x, float y) {
  return (as_uint(x) | as_uint(y)) << 1 == 0 ? y : koine_drivers_nextafter(x, y);
}

DRIVERS(float, lgamma)
SUPPLIED float lgamma(float x) { return isinf(x) ? INFINITY : koine_drivers_lgamma(x); }

DRIVERS(float, tgamma)
SUPPLIED float tgamma(float x) {
  if (x == 0) return copysign(INFINITY, x);
  const bool underflows = x < -45 && x != trunc(x);
  return underflows ? as_float((uint)(int)floor(x) << 31) : koine_drivers_tgamma(x);
}

DRIVERS(float, tanh)
SUPPLIED float tanh(float x) { return fabs(x) > 10 ? copysign(1.0f, x) : koine_drivers_tanh(x); }
