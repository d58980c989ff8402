// Conversions to the integer type `T`, from every type.
#ifndef T
#include "types.h"

#define CONVERT(suffix) JOIN(JOIN(convert_, T), suffix)

/// Between integers the rounding mode means nothing.
#define DEFINE_EXACT(KEEPER, From, saturation)                                  \
  KEEPER T CONVERT(saturation##_rte)(From x) { return CONVERT(saturation)(x); } \
  KEEPER T CONVERT(saturation##_rtz)(From x) { return CONVERT(saturation)(x); } \
  KEEPER T CONVERT(saturation##_rtp)(From x) { return CONVERT(saturation)(x); } \
  KEEPER T CONVERT(saturation##_rtn)(From x) { return CONVERT(saturation)(x); }

// NVIDIA's OpenCL fuses two saturating conversions in a row into one, with the wrong sign.
#define DEFINE_FROM_INTEGER(From)                                      \
  STANDARD T CONVERT()(From x) { return (T)x; }                        \
  SUPPLIED T CONVERT(_sat)(From x) {                                   \
    const bool may_be_less = (long)LOWEST_OF(From) < (long)LOWEST;     \
    const bool may_be_more = (ulong)HIGHEST_OF(From) > (ulong)HIGHEST; \
    const From raised = may_be_less ? max(x, (From)LOWEST) : x;        \
    return may_be_more ? min(raised, (From)HIGHEST) : raised;          \
  }                                                                    \
  DEFINE_EXACT(STANDARD, From, )                                       \
  DEFINE_EXACT(SUPPLIED, From, _sat)

// Few drivers saturate NaN to 0 for every type. Without `_sat` a result must still be a value, so
// it saturates as NVIDIA's instruction does: to 32 bits at least, of which it keeps the lowest.
#define DEFINE_FROM_REAL(From)                                                \
  SUPPLIED T CONVERT(_sat)(From x) { return JOIN(SATURATE_, BITS)(From, x); } \
  SUPPLIED T CONVERT(_sat_rte)(From x) { return CONVERT(_sat)(rint(x)); }     \
  SUPPLIED T CONVERT(_sat_rtz)(From x) { return CONVERT(_sat)(x); }           \
  SUPPLIED T CONVERT(_sat_rtp)(From x) { return CONVERT(_sat)(ceil(x)); }     \
  SUPPLIED T CONVERT(_sat_rtn)(From x) { return CONVERT(_sat)(floor(x)); }    \
  DEFINE_UNSATURATED(From, )                                                  \
  DEFINE_UNSATURATED(From, _rte)                                              \
  DEFINE_UNSATURATED(From, _rtz)                                              \
  DEFINE_UNSATURATED(From, _rtp)                                              \
  DEFINE_UNSATURATED(From, _rtn)

#define DEFINE_UNSATURATED(From, mode) \
  SUPPLIED T CONVERT(mode)(From x) { return JOIN(JOIN(convert_, JOIN(WORD_, T)), _sat##mode)(x); }
#define WORD_char int
#define WORD_uchar uint
#define WORD_short int
#define WORD_ushort uint
#define WORD_int int
#define WORD_uint uint
#define WORD_long long
#define WORD_ulong ulong

// Where `From` cannot hold the highest `T` it rounds up, to the first value that is too large.
#define SATURATE_64(From, x) \
  (x >= (From)HIGHEST ? HIGHEST : x > (From)LOWEST ? (T)x : isnan(x) ? 0 : LOWEST)
#define SATURATE_32 SATURATE_64
#define SATURATE_16(From, x) CONVERT(_sat)(convert_int_sat(x))
#define SATURATE_8 SATURATE_16

#define EACH "convert_to_integer.cl"
#include "each/integer.h"
#else

DEFINE_FROM_INTEGER(char)
DEFINE_FROM_INTEGER(uchar)
DEFINE_FROM_INTEGER(short)
DEFINE_FROM_INTEGER(ushort)
DEFINE_FROM_INTEGER(int)
DEFINE_FROM_INTEGER(uint)
DEFINE_FROM_INTEGER(long)
DEFINE_FROM_INTEGER(ulong)
DEFINE_FROM_REAL(float)
DEFINE_FROM_REAL(double)

#endif
