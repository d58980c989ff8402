// The upper 16 bits of a `float`: its range, with 8 bits of precision. It is a struct, so that no
// arithmetic can take its bits for an integer.
#pragma once

typedef struct koine_bfloat16 {
  ushort bits;
} bfloat16;

static inline bfloat16 bfloat16_from_bits(ushort bits) {
  const bfloat16 result = {bits};
  return result;
}

/// It is exact.
static inline float bfloat16_to_float(bfloat16 x) { return as_float((uint)x.bits << 16); }

/// To the nearest value, and ties to even. A NaN stays one, with its sign.
static inline bfloat16 bfloat16_from_float(float x) {
  const uint bits = as_uint(x);
  const bool is_nan = (bits & 0x7FFFFFFFU) > 0x7F800000U;
  const uint rounded = is_nan ? bits | 0x400000U : bits + 0x7FFFU + (bits >> 16 & 1);
  return bfloat16_from_bits((ushort)(rounded >> 16));
}
