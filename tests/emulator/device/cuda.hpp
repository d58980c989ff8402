#pragma once

// What only NVRTC declares, and the PTX instructions that Koine writes inline.

#include "common.hpp"
#include "ptx_matrices.hpp"
#include "ptx_warp_groups.hpp"

namespace koine::emulator {

enum class Rounding : unsigned char { rn, rz, ru, rd };

/// `Bits` is the unsigned integer of `Real`'s size.
template <class Real, class Bits>
Real rounded(long double exact, Rounding rounding) {
  const Real nearest = static_cast<Real>(exact);
  if (rounding == Rounding::rn || nearest == exact || exact != exact) return nearest;
  const bool went_outward = __builtin_fabsl(nearest) > __builtin_fabsl(exact);
  const bool wants_outward = rounding == (exact > 0 ? Rounding::ru : Rounding::rd);
  const Bits bits = __builtin_bit_cast(Bits, nearest) + wants_outward - went_outward;
  return __builtin_bit_cast(Real, bits);
}

inline long long saturated(double x, double lowest, double highest) {
  return x != x ? 0 : static_cast<long long>(fmin(fmax(x, lowest), highest));
}

template <class T, class Combine>
T reduced(unsigned lanes, T x, Combine combine) {
  const Exchange exchange = processor.exchange(lanes, static_cast<unsigned>(x));
  for (unsigned lane = 0; lane < 32; ++lane) {
    if (lane != exchange.own_lane && exchange.lanes >> lane & 1)
      x = combine(x, T(value_of(exchange, lane)));
  }
  return x;
}

/// The stand-in compiler turns `asm("cvt.f32.f16 ..." : result : x)` into `cvt_f32_f16(result, x)`.
namespace ptx {

using Half = unsigned short;

inline double widen(Half x) { return static_cast<double>(__builtin_bit_cast(_Float16, x)); }
inline Half narrow(double x, Rounding rounding = Rounding::rn) {
  return __builtin_bit_cast(Half, rounded<_Float16, Half>(x, rounding));
}

inline void cvt_f32_f16(float& result, Half x) { result = static_cast<float>(widen(x)); }
inline void cvt_rn_f16_f32(Half& result, float x) { result = narrow(x); }
inline void cvt_rz_f16_f32(Half& result, float x) { result = narrow(x, Rounding::rz); }
inline void cvt_rp_f16_f32(Half& result, float x) { result = narrow(x, Rounding::ru); }
inline void cvt_rm_f16_f32(Half& result, float x) { result = narrow(x, Rounding::rd); }
inline void add_rn_f16(Half& result, Half x, Half y) { result = narrow(widen(x) + widen(y)); }
inline void sub_rn_f16(Half& result, Half x, Half y) { result = narrow(widen(x) - widen(y)); }
inline void mul_rn_f16(Half& result, Half x, Half y) { result = narrow(widen(x) * widen(y)); }
inline void fma_rn_f16(Half& result, Half x, Half y, Half z) {
  result = narrow(widen(x) * widen(y) + widen(z));
}

template <void (&operation)(Half&, Half, Half)>
void on_pairs(unsigned& result, unsigned x, unsigned y) {
  Half low = 0;
  Half high = 0;
  operation(low, x, y);
  operation(high, x >> 16, y >> 16);
  result = unsigned{high} << 16 | low;
}
inline constexpr auto add_rn_f16x2 = on_pairs<add_rn_f16>;
inline constexpr auto sub_rn_f16x2 = on_pairs<sub_rn_f16>;
inline constexpr auto mul_rn_f16x2 = on_pairs<mul_rn_f16>;
inline void fma_rn_f16x2(unsigned& result, unsigned x, unsigned y, unsigned z) {
  Half low = 0;
  Half high = 0;
  fma_rn_f16(low, x, y, z);
  fma_rn_f16(high, x >> 16, y >> 16, z >> 16);
  result = unsigned{high} << 16 | low;
}

template <class A, class B>
void add_dot(unsigned& sum, unsigned a, unsigned b) {
  sum += dot_of_bytes<A, B>(a, b);
}
inline constexpr auto dp4a_u32_u32 = add_dot<unsigned char, unsigned char>;
inline constexpr auto dp4a_s32_s32 = add_dot<signed char, signed char>;
inline constexpr auto dp4a_u32_s32 = add_dot<unsigned char, signed char>;
inline constexpr auto dp4a_s32_u32 = add_dot<signed char, unsigned char>;

inline void brev_b32(unsigned& result, unsigned x) {
  result = 0;
  for (unsigned bit = 0; bit < 32; ++bit) result |= (x >> bit & 1) << (31 - bit);
}
/// Every address is flat here.
inline void cvta_shared_u64(Word& result, Word x) { result = x; }
inline void cvta_to_shared_u64(Word& result, Word x) { result = x; }

#define DEFINE_TO_INTEGER(mode, to_whole)                       \
  inline void cvt_##mode##_s32_f32(int& result, float x) {      \
    result = saturated(to_whole(x), -0x1p31, 0x1p31 - 1);       \
  }                                                             \
  inline void cvt_##mode##_u32_f32(unsigned& result, float x) { \
    result = saturated(to_whole(x), 0, 0x1p32 - 1);             \
  }
DEFINE_TO_INTEGER(rni, rintf)
DEFINE_TO_INTEGER(rzi, truncf)
DEFINE_TO_INTEGER(rpi, ceilf)
DEFINE_TO_INTEGER(rmi, floorf)

// From double, NaN does not become 0.
inline void cvt_rzi_s32_f64(int& result, double x) {
  result = static_cast<int>(saturated(x != x ? -0x1p31 : trunc(x), -0x1p31, 0x1p31 - 1));
}
inline void cvt_rzi_u32_f64(unsigned& result, double x) {
  result = saturated(x != x ? 0x1p31 : trunc(x), 0, 0x1p32 - 1);
}
/// Koine's only such load is one that never happens.
inline void ld_u8(Word& /*address*/) {}

inline void ex2_approx_ftz_f32(float& result, float x) { result = exp2f(x); }
inline void lg2_approx_ftz_f32(float& result, float x) { result = log2f(x); }
inline void rcp_approx_ftz_f32(float& result, float x) { result = 1 / x; }
inline void rsqrt_approx_ftz_f32(float& result, float x) { result = rsqrtf(x); }
inline void sqrt_approx_ftz_f32(float& result, float x) { result = sqrtf(x); }

inline void tex_3d_v4_f32_f32(float& r, float& g, float& b, float& a, Word texture, float x,
                              float y, float z) {
  const float at[]{x, y, z};
  float channels[4];
  processor.sample(texture, at, channels);
  r = channels[0];
  g = channels[1];
  b = channels[2];
  a = channels[3];
}
inline void tex_2d_v4_f32_f32(float& r, float& g, float& b, float& a, Word texture, float x,
                              float y) {
  tex_3d_v4_f32_f32(r, g, b, a, texture, x, y, 0);
}

inline void griddepcontrol_wait() {}
inline void membar_cta() { processor.pause(); }
inline void membar_gl() { processor.pause(); }
inline void membar_sys() { processor.pause(); }
inline void fence_acq_rel_cta() { processor.pause(); }
inline void fence_acq_rel_gpu() { processor.pause(); }
inline void fence_acq_rel_sys() { processor.pause(); }

inline void activemask_b32(unsigned& result) { result = processor.exchange(0, 0).lanes; }
inline void bar_warp_sync(unsigned lanes) { processor.exchange(lanes, 0); }
inline void vote_sync_ballot_b32(unsigned& result, int predicate, unsigned lanes) {
  result = ballot(lanes, predicate != 0);
}

inline void shfl_sync_idx_b32(unsigned& result, unsigned x, unsigned lane, unsigned lanes) {
  result = value_of(processor.exchange(lanes, x), lane % 32);
}

inline void shfl_sync_bfly_b32(unsigned& result, unsigned x, unsigned bits, unsigned lanes) {
  const Exchange exchange = processor.exchange(lanes, x);
  result = value_of(exchange, exchange.own_lane ^ (bits % 32));
}

inline void shfl_sync_up_b32(unsigned& result, unsigned x, unsigned distance, unsigned lanes) {
  const Exchange exchange = processor.exchange(lanes, x);
  result = distance > exchange.own_lane ? x : value_of(exchange, exchange.own_lane - distance);
}

}  // namespace ptx
}  // namespace koine::emulator

#define DEFINE_SPACE_TEST(name, space)                                                    \
  inline unsigned name(const void* address) {                                             \
    return koine::emulator::processor.space_of(address) == koine::emulator::Space::space; \
  }
DEFINE_SPACE_TEST(__isGlobal, global)
DEFINE_SPACE_TEST(__isShared, shared)
DEFINE_SPACE_TEST(__isLocal, thread)

#define DEFINE_TO_REAL(name, From, Real, Bits, mode)                                 \
  inline Real __##name##2##Real##_##mode(From x) {                                   \
    return koine::emulator::rounded<Real, Bits>(x, koine::emulator::Rounding::mode); \
  }
#define DEFINE_CONVERSIONS(mode)                                  \
  DEFINE_TO_REAL(int, int, float, unsigned, mode)                 \
  DEFINE_TO_REAL(uint, unsigned, float, unsigned, mode)           \
  DEFINE_TO_REAL(ll, long long, float, unsigned, mode)            \
  DEFINE_TO_REAL(ull, unsigned long long, float, unsigned, mode)  \
  DEFINE_TO_REAL(double, double, float, unsigned, mode)           \
  DEFINE_TO_REAL(ll, long long, double, unsigned long long, mode) \
  DEFINE_TO_REAL(ull, unsigned long long, double, unsigned long long, mode)
DEFINE_CONVERSIONS(rz)
DEFINE_CONVERSIONS(ru)
DEFINE_CONVERSIONS(rd)

#define DEFINE_ATOMIC(name, updated)                                             \
  template <class T>                                                             \
  T name(T* address, T x) {                                                      \
    return koine::emulator::atomically(address, [=](T old) { return updated; }); \
  }                                                                              \
  template <class T>                                                             \
  T name##_system(T* address, T x) {                                             \
    return name(address, x);                                                     \
  }
DEFINE_ATOMIC(atomicExch, x)
DEFINE_ATOMIC(atomicAdd, old + x)
DEFINE_ATOMIC(atomicAnd, (old & x))
DEFINE_ATOMIC(atomicOr, old | x)
DEFINE_ATOMIC(atomicXor, old ^ x)
DEFINE_ATOMIC(atomicMin, x < old ? x : old)
DEFINE_ATOMIC(atomicMax, x > old ? x : old)

template <class T>
T atomicCAS(T* address, T expected, T x) {
  return koine::emulator::atomically(address, [=](T old) { return old == expected ? x : old; });
}
#define atomicCAS_system atomicCAS

#define DEFINE_REDUCTION(name, combined)                                          \
  template <class T>                                                              \
  T __reduce_##name##_sync(unsigned lanes, T x) {                                 \
    return koine::emulator::reduced(lanes, x, [](T a, T b) { return combined; }); \
  }
DEFINE_REDUCTION(add, T(0U + a + b))
DEFINE_REDUCTION(min, a < b ? a : b)
DEFINE_REDUCTION(max, a > b ? a : b)

#undef DEFINE_TO_INTEGER
#undef DEFINE_SPACE_TEST
#undef DEFINE_TO_REAL
#undef DEFINE_CONVERSIONS
#undef DEFINE_ATOMIC
#undef DEFINE_REDUCTION
