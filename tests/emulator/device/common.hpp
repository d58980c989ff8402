#pragma once

// What NVRTC and hiprtc both declare for device code, for the host's compiler.

#include "abi.hpp"

#define __global__
#define __device__
#define __constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
// Blocks run one after another.
#define __shared__ static

namespace koine::emulator {

static Processor processor;
/// What `extern __shared__` names.
alignas(128) [[maybe_unused]] static unsigned char dynamic_shared[largest_shared_memory];

template <class T>
T unpack(const unsigned char*& bytes) {
  T value;
  __builtin_memcpy(&value, bytes, sizeof value);
  bytes += sizeof value;
  return value;
}

template <auto kernel>
struct Launcher;

template <class... Parameters, void (*kernel)(Parameters...)>
struct Launcher<kernel> {
  static constexpr unsigned sizes[]{sizeof(Parameters)..., 0};

  explicit Launcher(Parameters... arguments) { kernel(arguments...); }
  // Braces evaluate from left to right.
  static void run(const unsigned char* bytes) { Launcher{unpack<Parameters>(bytes)...}; }
};

/// Threads take turns only when one waits, so any update is atomic. Pausing first interleaves them.
template <class T, class Update>
T atomically(T* address, Update update) {
  processor.pause();
  const T old = *address;
  *address = update(old);
  return old;
}

/// `A` and `B` are the types of the bytes.
template <class A, class B>
unsigned dot_of_bytes(unsigned a, unsigned b) {
  int sum = 0;
  for (int bit = 0; bit < 32; bit += 8) sum += static_cast<A>(a >> bit) * static_cast<B>(b >> bit);
  return sum;
}

inline Word ballot(Word lanes, bool predicate) {
  const Exchange exchange = processor.exchange(lanes, predicate);
  Word ayes = 0;
  for (unsigned lane = 0; lane < 64; ++lane) {
    if (exchange.lanes >> lane & 1) ayes |= exchange.values[lane] << lane;
  }
  return ayes;
}

/// A lane that took no part gives what no test should expect.
inline unsigned value_of(const Exchange& exchange, unsigned lane) {
  return exchange.lanes >> lane & 1 ? exchange.values[lane] : 0xbaadf00d;
}

/// sin(pi * x), reduced exactly.
inline long double sine_of_half_turns(long double x) {
  const long double nearest = __builtin_rintl(x);
  if (x == nearest && !__builtin_isinf(x)) return __builtin_copysignl(0, x);
  const long double sine = __builtin_sinl((x - nearest) * 3.14159265358979323846264338L);
  return __builtin_fmodl(nearest, 2) == 0 ? sine : -sine;
}

}  // namespace koine::emulator

#define threadIdx koine::emulator::processor.thread
#define blockDim koine::emulator::processor.block_size
#define blockIdx koine::emulator::processor.block
#define gridDim koine::emulator::processor.grid_size

inline void __syncthreads() { koine::emulator::processor.barrier(); }

inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline long long __mul64hi(long long x, long long y) {
  return static_cast<long long>(__int128_t{x} * y >> 64);
}
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return __uint128_t{x} * y >> 64;
}

#define UNARY(name)     \
  float name##f(float); \
  double name(double);
#define BINARY(name)           \
  float name##f(float, float); \
  double name(double, double);
extern "C" {
// clang-format off
UNARY(acos)  UNARY(acosh) UNARY(asin)  UNARY(asinh) UNARY(atan)  UNARY(atanh) UNARY(ceil)
UNARY(cos)   UNARY(cosh)  UNARY(erf)   UNARY(erfc)  UNARY(exp)   UNARY(exp2)  UNARY(exp10)
UNARY(expm1) UNARY(fabs)  UNARY(floor) UNARY(log)   UNARY(log2)  UNARY(log10) UNARY(log1p)
UNARY(logb)  UNARY(rint)  UNARY(round) UNARY(sin)   UNARY(sinh)  UNARY(sqrt)  UNARY(tan)
UNARY(tanh)  UNARY(trunc) UNARY(lgamma) UNARY(tgamma)
BINARY(atan2) BINARY(copysign) BINARY(fmax)      BINARY(fmin) BINARY(fmod)
BINARY(hypot) BINARY(pow)      BINARY(nextafter) BINARY(remainder)
float fmaf(float, float, float), ldexpf(float, int);
double fma(double, double, double), ldexp(double, int);
void sincosf(float, float*, float*), sincos(double, double*, double*);
// clang-format on
}
#undef UNARY
#undef BINARY

// What the C library lacks, or gives less exactly than the vendors do.
#define IN_LONG_DOUBLE(name, value)     \
  inline double name(double argument) { \
    const long double x = argument;     \
    return value;                       \
  }                                     \
  inline float name##f(float x) { return static_cast<float>(name(double{x})); }
IN_LONG_DOUBLE(cbrt, __builtin_cbrtl(x))
IN_LONG_DOUBLE(rsqrt, 1 / __builtin_sqrtl(x))
IN_LONG_DOUBLE(sinpi, koine::emulator::sine_of_half_turns(x))
IN_LONG_DOUBLE(cospi,
               koine::emulator::sine_of_half_turns(0.5L - __builtin_fmodl(__builtin_fabsl(x), 2)) +
                   0)
#undef IN_LONG_DOUBLE

inline float __sinf(float x) { return sinf(x); }
inline float __cosf(float x) { return cosf(x); }
inline float __log2f(float x) { return log2f(x); }
