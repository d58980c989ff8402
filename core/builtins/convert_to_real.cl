// Conversions from `T` to half, float and double. A directed rounding takes the nearest value and,
// if that lies on the wrong side, its neighbour.
#ifndef T
#include "types.h"

#define DEFINE_EXACT(To)                                          \
  STANDARD To convert_##To##_rte(T x) { return convert_##To(x); } \
  STANDARD To convert_##To##_rtp(T x) { return convert_##To(x); } \
  STANDARD To convert_##To##_rtn(T x) { return convert_##To(x); } \
  STANDARD To convert_##To##_rtz(T x) { return convert_##To(x); }

// The largest integers round to a value that does not convert back.
#define IS_PAST_T(To, nearest) (KIND != FLOATING && nearest >= (To)HIGHEST)

#define DEFINE_INEXACT(To)                                          \
  STANDARD To convert_##To##_rte(T x) { return convert_##To(x); }   \
  STANDARD To convert_##To##_rtp(T x) {                             \
    const To nearest = convert_##To(x);                             \
    const bool is_less = !IS_PAST_T(To, nearest) && (T)nearest < x; \
    return is_less ? nextafter(nearest, (To)INFINITY) : nearest;    \
  }                                                                 \
  STANDARD To convert_##To##_rtn(T x) {                             \
    const To nearest = convert_##To(x);                             \
    const bool is_more = IS_PAST_T(To, nearest) || (T)nearest > x;  \
    return is_more ? nextafter(nearest, (To) - INFINITY) : nearest; \
  }                                                                 \
  STANDARD To convert_##To##_rtz(T x) {                             \
    return x < 0 ? convert_##To##_rtp(x) : convert_##To##_rtn(x);   \
  }

#define DEFINE_HALF_THROUGH(to_float)                                           \
  STANDARD half convert_half(T x) { return convert_half(to_float(x)); }         \
  STANDARD half convert_half_rte(T x) { return convert_half(to_float(x)); }     \
  STANDARD half convert_half_rtp(T x) { return convert_half_rtp(to_float(x)); } \
  STANDARD half convert_half_rtn(T x) { return convert_half_rtn(to_float(x)); } \
  STANDARD half convert_half_rtz(T x) { return convert_half_rtz(to_float(x)); }

/// Rounds to odd, which a second rounding to fewer bits cannot tell from the exact value.
SUPPLIED float koine_odd_float(double x) {
  const float truncated = convert_float_rtz(x);
  return as_float(as_uint(truncated) | (truncated != x));
}

// Every target has its own of these two.
SUPPLIED half convert_half(float);
SUPPLIED float convert_float(half);

#define EACH "convert_to_real.cl"
#include "each/number.h"
#else

#define IS_HALF (KIND == FLOATING && BITS == 16)

#if !IS_HALF
STANDARD float convert_float(T x) { return (float)x; }
STANDARD double convert_double(T x) { return (double)x; }
#else
STANDARD double convert_double(T x) { return convert_float(x); }
#endif

#if BITS == 64 || (BITS == 32 && KIND != FLOATING)
DEFINE_INEXACT(float)
#else
DEFINE_EXACT(float)
#endif

#if BITS == 64 && KIND != FLOATING
DEFINE_INEXACT(double)
#else
DEFINE_EXACT(double)
#endif

#if KIND != FLOATING
// An integer that a float cannot hold is far beyond the halves either way.
DEFINE_HALF_THROUGH(convert_float)
#elif BITS == 64
DEFINE_HALF_THROUGH(koine_odd_float)
#elif BITS == 32
DEFINE_INEXACT(half)
#else
STANDARD half convert_half(T x) { return x; }
DEFINE_EXACT(half)
#endif

#endif
