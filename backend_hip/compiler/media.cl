// cl_amd_media_ops and cl_amd_media_ops2. AMD's compiler finds its instructions for most of these.
#include "types.h"

#define BYTE(word, index) ((uint)((word) >> 8 * (index)) & 0xff)
#define OVER_BYTES(TERM) (TERM(0) + TERM(1) + TERM(2) + TERM(3))

SUPPLIED uint amd_bitalign(uint high, uint low, uint count) {
  return upsample(high, low) >> (count & 31);
}
SUPPLIED uint amd_bytealign(uint high, uint low, uint count) {
  return amd_bitalign(high, low, count * 8);
}

SUPPLIED uint amd_pack(float4 x) { return as_uint(convert_uchar4_sat_rte(x)); }
SUPPLIED float amd_unpack0(uint x) { return BYTE(x, 0); }
SUPPLIED float amd_unpack1(uint x) { return BYTE(x, 1); }
SUPPLIED float amd_unpack2(uint x) { return BYTE(x, 2); }
SUPPLIED float amd_unpack3(uint x) { return BYTE(x, 3); }

#define MEAN(i) ((BYTE(a, i) + BYTE(b, i) + (BYTE(rounding, i) & 1)) >> 1 << 8 * i)
SUPPLIED uint amd_lerp(uint a, uint b, uint rounding) { return OVER_BYTES(MEAN); }

// Sums of absolute differences. The masked ones pass over the bytes of `b` that are zero.
#define DISTANCE(i) abs_diff(BYTE(a, i), BYTE(b, i))
#define MASKED_DISTANCE(i) (BYTE(b, i) == 0 ? 0 : DISTANCE(i))
SUPPLIED uint amd_sad(uint a, uint b, uint sum) { return sum + OVER_BYTES(DISTANCE); }
SUPPLIED uint amd_msad(uint a, uint b, uint sum) { return sum + OVER_BYTES(MASKED_DISTANCE); }
SUPPLIED uint amd_sadhi(uint a, uint b, uint sum) { return sum + (OVER_BYTES(DISTANCE) << 16); }
SUPPLIED uint amd_sadd(uint a, uint b, uint sum) { return sum + abs_diff(a, b); }
SUPPLIED uint amd_sadw(uint a, uint b, uint sum) {
  return sum + abs_diff(a & 0xffff, b & 0xffff) + abs_diff(a >> 16, b >> 16);
}
SUPPLIED uint amd_sad4(uint4 a, uint4 b, uint sum) {
  return amd_sad(a.w, b.w, amd_sad(a.z, b.z, amd_sad(a.y, b.y, amd_sad(a.x, b.x, sum))));
}

/// Four sums of 16 bits, each for `a` moved on by another byte.
#define DEFINE_QUAD(name, single)                                                               \
  SUPPLIED ulong name(ulong a, uint b, ulong sums) {                                            \
    ulong result = 0;                                                                           \
    for (uint i = 0; i < 4; ++i)                                                                \
      result |= (ulong)(ushort)single((uint)(a >> 8 * i), b, (uint)(sums >> 16 * i)) << 16 * i; \
    return result;                                                                              \
  }
DEFINE_QUAD(amd_qsad, amd_sad)
DEFINE_QUAD(amd_mqsad, amd_msad)

SUPPLIED uint amd_bfm(uint width, uint offset) {
  return ((1U << (width & 31)) - 1) << (offset & 31);
}
SUPPLIED uint amd_bfe(uint x, uint offset, uint width) {
  return x >> (offset & 31) & amd_bfm(width, 0U);
}
SUPPLIED int amd_bfe(int x, uint offset, uint width) {
  return bitfield_extract_signed(x >> (offset & 31), 0U, width & 31);
}

#define DEFINE_OF_THREE(T, least, greatest)                                  \
  SUPPLIED T amd_min3(T a, T b, T c) { return least(least(a, b), c); }       \
  SUPPLIED T amd_max3(T a, T b, T c) { return greatest(greatest(a, b), c); } \
  SUPPLIED T amd_median3(T a, T b, T c) { return greatest(least(a, b), least(greatest(a, b), c)); }
DEFINE_OF_THREE(int, min, max)
DEFINE_OF_THREE(uint, min, max)
DEFINE_OF_THREE(float, fmin, fmax)
