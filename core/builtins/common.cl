// The common functions, for float and double. Those that round are Koine's on every target, so that
// they give the same bits everywhere.
#ifndef T
#include "types.h"
#define EACH "common.cl"
#include "each/real.h"
#else

STANDARD T clamp(T x, T low, T high) { return fmin(fmax(x, low), high); }
STANDARD T max(T x, T y) { return fmax(x, y); }
STANDARD T min(T x, T y) { return fmin(x, y); }

// Drivers get -0 and NaN wrong in these.
SUPPLIED T sign(T x) { return isnan(x) ? 0 : x == 0 ? x : copysign((T)1, x); }
SUPPLIED T step(T edge, T x) { return x < edge ? 0 : 1; }

SUPPLIED T degrees(T x) { return x * PER_PRECISION(57.295779513f, 57.295779513082320877); }
SUPPLIED T radians(T x) { return x * PER_PRECISION(0.017453292520f, 0.017453292519943295769); }
SUPPLIED T mix(T x, T y, T a) { return fma(y - x, a, x); }

SUPPLIED T smoothstep(T edge0, T edge1, T x) {
  const T t = clamp((x - edge0) / (edge1 - edge0), (T)0, (T)1);
  return t * t * fma((T)-2, t, (T)3);
}

#endif
