// The driver's functions, with the special values that drivers have been seen to get wrong.
#include "types.h"

#define DRIVERS(T, name) INTRINSIC(#name "($0)") T koine_drivers_##name(T);

#define DEFINE_HALF_TURN_FUNCTIONS(T)                                     \
  DRIVERS(T, atanpi)                                                      \
  DRIVERS(T, cospi)                                                       \
  DRIVERS(T, sinpi)                                                       \
  DRIVERS(T, tanpi)                                                       \
  SUPPLIED T atanpi(T x) { return copysign(koine_drivers_atanpi(x), x); } \
  SUPPLIED T cospi(T x) { return koine_drivers_cospi(x) + 0; }            \
  SUPPLIED T sinpi(T x) {                                                 \
    const T sine = koine_drivers_sinpi(x);                                \
    return sine == 0 ? copysign(sine, x) : sine;                          \
  }                                                                       \
  SUPPLIED T tanpi(T x) {                                                 \
    const T tangent = koine_drivers_tanpi(x);                             \
    const bool is_odd = x * 0.5f != trunc(x * 0.5f) && x == trunc(x);     \
    return tangent == 0 ? copysign(tangent, is_odd ? -x : x) : tangent;   \
  }
DEFINE_HALF_TURN_FUNCTIONS(float)
DEFINE_HALF_TURN_FUNCTIONS(double)

DRIVERS(float, tanh)
SUPPLIED float tanh(float x) { return fabs(x) > 10 ? copysign(1.0f, x) : koine_drivers_tanh(x); }
