// What Clang's own built-in functions need beyond OpenCL C's: see frontend/clang_builtins.cpp.
#ifndef T
#include "primitives.h"

/// No access to memory is moved across it.
SUPPLIED void koine_compiler_barrier(void) { koine_fence(false, memory_scope_work_group); }

SUPPLIED void koine_bytes_set(uchar* to, int value, size_t count) {
  for (size_t i = 0; i < count; ++i) to[i] = value;
}

SUPPLIED void koine_bytes_copy(uchar* to, const uchar* from, size_t count) {
  for (size_t i = 0; i < count; ++i) to[i] = from[i];
}

SUPPLIED void koine_bytes_move(uchar* to, const uchar* from, size_t count) {
  const bool goes_up = (size_t)to - (size_t)from >= count;
  for (size_t i = 0; i < count; ++i) {
    const size_t at = goes_up ? i : count - 1 - i;
    to[at] = from[at];
  }
}

SUPPLIED int koine_bytes_compare(const uchar* a, const uchar* b, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    if (a[i] != b[i]) return a[i] - b[i];
  }
  return 0;
}

#define DEFINE_CLASSES(Real)                                                                \
  SUPPLIED int koine_infinity_sign(Real x) { return isinf(x) ? (signbit(x) ? -1 : 1) : 0; } \
  SUPPLIED int koine_classify(int nan, int infinite, int normal, int subnormal, int zero,   \
                              Real x) {                                                     \
    if (!isfinite(x)) return isnan(x) ? nan : infinite;                                     \
    return isnormal(x) ? normal : x == 0 ? zero : subnormal;                                \
  }
DEFINE_CLASSES(half)
DEFINE_CLASSES(float)
DEFINE_CLASSES(double)

SUPPLIED uchar koine_swap_bytes(uchar x) { return x; }
SUPPLIED ushort koine_swap_bytes(ushort x) { return x << 8 | x >> 8; }
SUPPLIED uint koine_swap_bytes(uint x) {
  return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}
SUPPLIED ulong koine_swap_bytes(ulong x) {
  return upsample(koine_swap_bytes((uint)x), koine_swap_bytes((uint)(x >> 32)));
}

/// The high word of `x` in 128 bits.
#define HIGH(x) ((ulong)((long)x >> 63) * x##_is_signed)

#define DEFINE_OVERFLOW(name, low_word, high_word)                                           \
  SUPPLIED bool koine_overflows_##name(ulong x, bool x_is_signed, ulong y, bool y_is_signed, \
                                       T* result) {                                          \
    const ulong low = low_word;                                                              \
    const T kept = (T)low;                                                                   \
    *result = kept;                                                                          \
    return (ulong)kept != low || high_word != (kept < 0 ? ULONG_MAX : 0);                    \
  }

#define EACH "clang_builtins.cl"
#include "each/integer.h"
#else

DEFINE_OVERFLOW(add, x + y, HIGH(x) + HIGH(y) + (low < x))
DEFINE_OVERFLOW(subtract, x - y, HIGH(x) - HIGH(y) - (x < y))
DEFINE_OVERFLOW(multiply, x* y, mul_hi(x, y) + HIGH(x) * y + HIGH(y) * x)

#if KIND == UNSIGNED
SUPPLIED T koine_overflows_carry(T x, T y, T carry, T* next_carry) {
  const T first = x + y, sum = first + carry;
  *next_carry = first < x || sum < first;
  return sum;
}

SUPPLIED T koine_overflows_borrow(T x, T y, T borrow, T* next_borrow) {
  const T first = x - y;
  *next_borrow = x < y || first < borrow;
  return first - borrow;
}

SUPPLIED T koine_first_set(T x) { return x == 0 ? 0 : ctz(x) + 1; }
SUPPLIED T koine_parity(T x) { return popcount(x) & 1; }
SUPPLIED T koine_redundant_sign_bits(T x) { return clz((T)((S)x < 0 ? ~x : x)) - 1; }
SUPPLIED T koine_rotate_right(T x, T count) { return rotate(x, (T)-count); }

SUPPLIED T koine_reverse_bits(T x) {
  const T ones = HIGHEST / 255;
  x = (x & 0x55 * ones) << 1 | (x >> 1 & 0x55 * ones);
  x = (x & 0x33 * ones) << 2 | (x >> 2 & 0x33 * ones);
  return koine_swap_bytes((T)((x & 0x0f * ones) << 4 | (x >> 4 & 0x0f * ones)));
}
#endif

#endif
