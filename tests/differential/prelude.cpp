#include "generator.hpp"

namespace koine::differential {

std::string prelude() {
  return R"(#pragma OPENCL EXTENSION cl_khr_fp64 : enable
// Drivers differ in what they fuse, so they could not be the reference for that.
#pragma OPENCL FP_CONTRACT OFF

// The reference calls them all from one kernel. PoCL 3.1 spoils aligned structs where it inlines one.
#define PARAMETERS \
  global const ulong* in, global ulong* out, global ulong* other, global const ulong* seen, global ulong* room
#ifdef REFERENCE
#define KERNEL(name) __attribute__((noinline)) void name(size_t WORK_ITEM, PARAMETERS)
#else
#define KERNEL(name) kernel void name(PARAMETERS)
#define WORK_ITEM get_global_id(0)
#endif

#define MIX(T) static __attribute__((noinline)) ulong mix_##T(ulong hash, T x)
#define MIXES(T) \
  MIX(T) { return hash * 1000003 + x; } \
  MIX(T##2) { return mix_##T(mix_##T(hash, x.x), x.y); } \
  MIX(T##3) { return mix_##T(mix_##T##2(hash, x.xy), x.z); } \
  MIX(T##4) { return mix_##T##2(mix_##T##2(hash, x.lo), x.hi); } \
  MIX(T##8) { return mix_##T##4(mix_##T##4(hash, x.lo), x.hi); } \
  MIX(T##16) { return mix_##T##8(mix_##T##8(hash, x.lo), x.hi); }
MIXES(uchar) MIXES(ushort) MIXES(uint) MIXES(ulong)

// A lane with no quotient gets an unspecified value, and must harm nothing else. Koine is made to
// divide such lanes; the reference is spared them.
#define IS_BAD(T, least) (d == (T)0 || (n == (T)least && d == (T)-1 && (T)least != (T)0))
#ifdef REFERENCE
#define DIVISOR(T, least) (IS_BAD(T, least) ? (T)1 : d)
#else
#define DIVISOR(T, least) d
#endif
#define DIVIDE(name, op, T, least) \
  static T name##_##T(T n, T d) { T result = n op DIVISOR(T, least); return IS_BAD(T, least) ? n : result; }
#define DIVISION(T, least) DIVIDE(quotient, /, T, least) DIVIDE(remainder, %, T, least)
// Random divisors seldom have a zero beside another value, so half of these are given some.
#define VECTOR_DIVISION(T, least) \
  DIVISION(T, least) \
  static __attribute__((noinline)) void store_##T(global T* p, T n, T d) { *p = n / DIVISOR(T, least); } \
  static T stored_quotient_##T(global T* p, T n, T d) { \
    if (n.x & 1) d.even = 0; \
    store_##T(p, n, d); \
    return IS_BAD(T, least) ? n : *p; \
  }
#define WIDTHS(T, least) \
  DIVISION(T, least) VECTOR_DIVISION(T##2, least) DIVISION(T##3, least) \
  VECTOR_DIVISION(T##4, least) VECTOR_DIVISION(T##8, least) DIVISION(T##16, least)
WIDTHS(char, CHAR_MIN) WIDTHS(short, SHRT_MIN) WIDTHS(int, INT_MIN) WIDTHS(long, LONG_MIN)
WIDTHS(uchar, 0) WIDTHS(ushort, 0) WIDTHS(uint, 0) WIDTHS(ulong, 0)
)";
}

}  // namespace koine::differential
