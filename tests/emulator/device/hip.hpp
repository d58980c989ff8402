#pragma once

// What only hiprtc declares. Clang's built-ins are macros here, since their names are reserved.

#include "amd_matrices.hpp"
#include "common.hpp"

inline constexpr int warpSize = 64;

inline int __mul24(int x, int y) {
  return static_cast<int>(static_cast<long long>(x << 8 >> 8) * (y << 8 >> 8));
}
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
inline unsigned long long __ballot(int predicate) {
  return koine::emulator::ballot(0, predicate != 0);
}

namespace koine::emulator {

inline int permute(int byte_address, int x) {
  const Exchange exchange = processor.exchange(0, static_cast<unsigned>(x));
  return static_cast<int>(value_of(exchange, byte_address >> 2 & 63));
}

template <class T>
bool compare_exchange(T* address, T* expected, T x) {
  const T hoped = *expected;
  *expected = atomically(address, [=](T old) { return old == hoped ? x : old; });
  return *expected == hoped;
}

template <class T>
inline constexpr bool is_real = static_cast<T>(0.5) != 0;

}  // namespace koine::emulator

#define KOINE_IS_IN(address, space) \
  (koine::emulator::processor.space_of(address) == koine::emulator::Space::space)
#define __builtin_amdgcn_is_shared(address) KOINE_IS_IN(address, shared)
#define __builtin_amdgcn_is_private(address) KOINE_IS_IN(address, thread)

#define __builtin_amdgcn_rcpf(x) (1 / (x))
#define __builtin_amdgcn_rsqf(x) ::rsqrtf(x)
#define __builtin_amdgcn_sqrtf(x) ::sqrtf(x)
#define __builtin_fmaf16(x, y, z) (double(x) * double(y) + double(z))

#define __builtin_amdgcn_sdot4(a, b, sum, clamps) \
  (int((sum) + koine::emulator::dot_of_bytes<signed char, signed char>(a, b)))
#define __builtin_amdgcn_udot4(a, b, sum, clamps) \
  ((sum) + koine::emulator::dot_of_bytes<unsigned char, unsigned char>(a, b))
#define __builtin_amdgcn_alignbit(high, low, count) \
  unsigned((((high) + 0ULL) << 32 | (low)) >> (count) % 32)
#define __builtin_amdgcn_alignbyte(high, low, count) \
  __builtin_amdgcn_alignbit(high, low, (count) * 8)

#define __builtin_amdgcn_fence(order, scope) koine::emulator::processor.pause()
#define __builtin_amdgcn_wave_barrier() void(koine::emulator::processor.exchange(0, 0))
#define __builtin_amdgcn_ds_bpermute koine::emulator::permute

#define KOINE_UPDATE(address, updated) \
  koine::emulator::atomically(address, [&](auto koine_old) { return updated; })
// PCIe carries integer additions, exchanges and compare-exchanges. Other updates do nothing there.
#define KOINE_UPDATE_IF_NEAR(address, updated)                                           \
  KOINE_UPDATE(address, koine::emulator::processor.is_across_bus((const void*)(address)) \
                            ? koine_old                                                  \
                            : (updated))
#define __hip_atomic_load(p, ...) KOINE_UPDATE(p, koine_old)
#define __hip_atomic_store(p, x, ...) KOINE_UPDATE(p, x)
#define __hip_atomic_exchange(p, x, ...) KOINE_UPDATE(p, x)
#define __hip_atomic_fetch_add(p, x, ...)                                              \
  (koine::emulator::is_real<decltype(+(x))> ? KOINE_UPDATE_IF_NEAR(p, koine_old + (x)) \
                                            : KOINE_UPDATE(p, koine_old + (x)))
#define __hip_atomic_fetch_and(p, x, ...) KOINE_UPDATE_IF_NEAR(p, koine_old&(x))
#define __hip_atomic_fetch_or(p, x, ...) KOINE_UPDATE_IF_NEAR(p, koine_old | (x))
#define __hip_atomic_fetch_xor(p, x, ...) KOINE_UPDATE_IF_NEAR(p, koine_old ^ (x))
#define __hip_atomic_fetch_min(p, x, ...) KOINE_UPDATE_IF_NEAR(p, (x) < koine_old ? (x) : koine_old)
#define __hip_atomic_fetch_max(p, x, ...) KOINE_UPDATE_IF_NEAR(p, (x) > koine_old ? (x) : koine_old)
#define __hip_atomic_compare_exchange_strong(p, expected, x, ...) \
  koine::emulator::compare_exchange(p, expected, x)
