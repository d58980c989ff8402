// `printf` takes every floating-point value as a double, on devices that have none too.
#include "types.h"

SUPPLIED ulong koine_double_bits(float x) {
  const uint bits = as_uint(x);
  const ulong sign = (ulong)(bits >> 31) << 63;
  const uint magnitude = bits & 0x7fffffff;
  if (magnitude == 0) return sign;
  if (magnitude >= 0x7f800000) return sign | 0x7ffUL << 52 | (ulong)magnitude << 29;
  // A subnormal float is a normal double: its leading bit moves up into the exponent's place.
  const uint shift = magnitude < 0x800000 ? clz(magnitude) - 8 : 0;
  return sign | (((ulong)(magnitude << shift) << 29) + ((ulong)(1023 - 127 - shift) << 52));
}
