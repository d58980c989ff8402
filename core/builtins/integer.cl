// The integer functions. Arithmetic that may wrap is unsigned, since C++ leaves the rest undefined.
#ifndef T
#include "types.h"
#define EACH "integer.cl"
#include "each/integer.h"

// Operands beyond 24 bits give what the implementation likes, and NVIDIA's fastest is the full
// product.
STANDARD uint mul24(uint x, uint y) { return x * y; }
STANDARD int mul24(int x, int y) { return (uint)x * (uint)y; }
STANDARD uint mad24(uint x, uint y, uint z) { return mul24(x, y) + z; }
STANDARD int mad24(int x, int y, int z) { return (uint)mul24(x, y) + (uint)z; }

STANDARD ushort upsample(uchar high, uchar low) { return high << 8 | low; }
STANDARD short upsample(char high, uchar low) { return upsample((uchar)high, low); }
STANDARD uint upsample(ushort high, ushort low) { return (uint)high << 16 | low; }
STANDARD int upsample(short high, ushort low) { return upsample((ushort)high, low); }
STANDARD ulong upsample(uint high, uint low) { return (ulong)high << 32 | low; }
STANDARD long upsample(int high, uint low) { return upsample((uint)high, low); }

#else

STANDARD T max(T x, T y) { return x < y ? y : x; }
STANDARD T min(T x, T y) { return y < x ? y : x; }
STANDARD T clamp(T x, T low, T high) { return min(max(x, low), high); }
// PoCL's overflows for `long`.
SUPPLIED U abs_diff(T x, T y) { return (U)max(x, y) - (U)min(x, y); }
STANDARD T hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }
STANDARD T rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }
STANDARD T mad_hi(T x, T y, T z) { return (U)mul_hi(x, y) + (U)z; }
SUPPLIED T ctz(T x) { return popcount((U)(~x & ((U)x - 1))); }

STANDARD T rotate(T x, T count) {
  return (U)x << ((uint)count & (BITS - 1)) | (U)x >> (-(uint)count & (BITS - 1));
}

// The operators `/` and `%`. Dividing by 0 is dividing by 1, and the lowest value over -1 wraps.
// Vendors' compilers divide magnitudes anyway, so in this form it costs next to nothing.
#define NEGATED_IF(condition, x) (U)(KIND == SIGNED && (condition) ? 0 - (U)(x) : (U)(x))
#define DIVIDEND NEGATED_IF(x < 0, x)
#define DIVISOR max(NEGATED_IF(y < 0, y), (U)1)
SUPPLIED __attribute__((always_inline)) T koine_remainder(T x, T y) {
  const U remainder = DIVIDEND % DIVISOR;
  return NEGATED_IF(x < 0, remainder);
}
SUPPLIED __attribute__((always_inline)) T koine_divide(T x, T y) {
  const U quotient = DIVIDEND / DIVISOR;
  return NEGATED_IF((x ^ y) < 0, quotient);
}

#if KIND == SIGNED

STANDARD U abs(T x) { return x < 0 ? -(U)x : (U)x; }

STANDARD T add_sat(T x, T y) {
  const T sum = (U)x + (U)y;
  return ((sum ^ x) & (sum ^ y)) >= 0 ? sum : x < 0 ? LOWEST : HIGHEST;
}

STANDARD T sub_sat(T x, T y) {
  const T difference = (U)x - (U)y;
  return ((difference ^ x) & (x ^ y)) >= 0 ? difference : x < 0 ? LOWEST : HIGHEST;
}

#else

STANDARD T abs(T x) { return x; }
STANDARD T add_sat(T x, T y) { return x + min(y, (T)~x); }
STANDARD T sub_sat(T x, T y) { return x - min(x, y); }

#endif

#if BITS < 32
STANDARD T clz(T x) { return clz((uint)(U)x) - (32 - BITS); }
STANDARD T popcount(T x) { return popcount((uint)(U)x); }
#else
STANDARD T clz(T), popcount(T);
#endif

#if BITS < 64

/// Wide enough for a product and a sum.
#define WIDE_char int
#define WIDE_uchar uint
#define WIDE_short int
#define WIDE_ushort uint
#define WIDE_int long
#define WIDE_uint ulong
#define WIDE JOIN(WIDE_, T)

STANDARD T mul_hi(T x, T y) { return (WIDE)x * y >> BITS; }

// Intel's runtime saturates wrongly.
SUPPLIED T mad_sat(T x, T y, T z) { return JOIN(JOIN(convert_, T), _sat)((WIDE)x * y + z); }

#else

STANDARD T mul_hi(T, T);

SUPPLIED T mad_sat(T x, T y, T z) {
  const U low = (U)x * (U)y + (U)z;
  const T carried = mul_hi(x, y) + (low < (U)z);
#if KIND == SIGNED
  const T high = carried - (z < 0);
  return high == (T)low >> 63 ? (T)low : high < 0 ? LOWEST : HIGHEST;
#else
  return carried == 0 ? low : HIGHEST;
#endif
}

#endif
#endif
