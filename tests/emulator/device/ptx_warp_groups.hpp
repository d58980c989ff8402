#pragma once

// The asynchronous copies and products of <koine/matrix_block.h>, by the PTX ISA's description of
// matrix descriptors. Each is complete at once, so a missing wait shows only on a real GPU.

#include "ptx_matrices.hpp"

namespace koine::emulator::ptx {

/// Instructions have only the low 18 bits of an address, which tell apart all of shared memory.
inline unsigned char* in_shared_memory(Word address) {
  const Word offset = (address - reinterpret_cast<Word>(dynamic_shared)) % (1 << 18);
  if (offset >= largest_shared_memory) __builtin_trap();
  return dynamic_shared + offset;
}

inline void cp_async_cg_shared_global(unsigned to, Word from, unsigned present = 16) {
  if ((to | from) % 16 != 0) __builtin_trap();
  __builtin_memset(in_shared_memory(to), 0, 16);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the instruction takes its address so.
  __builtin_memcpy(in_shared_memory(to), reinterpret_cast<const void*>(from), present);
}

inline void cp_async_commit_group() {}
inline void cp_async_wait_group() {}
inline void fence_proxy_async_shared__cta() {}  // NOLINT(bugprone-reserved-identifier)
template <class... Sums>
void wgmma_fence_sync_aligned(Sums&... /*sums*/) {}
inline void wgmma_commit_group_sync_aligned() {}
template <class... Sums>
void wgmma_wait_group_sync_aligned(Sums&... /*sums*/) {}

/// Element `k` of a row of A or a column of B.
inline unsigned short factor_at(Word descriptor, bool is_transposed, Word line, Word k) {
  constexpr Word swizzle_of_128_bytes = 1;
  if (descriptor >> 62 != swizzle_of_128_bytes) __builtin_trap();
  const Word start = (descriptor & 0x3fff) << 4;
  const Word leading = (descriptor >> 16 & 0x3fff) << 4, stride = (descriptor >> 32 & 0x3fff) << 4;
  const Word address =
      start + (is_transposed ? line / 64 * leading + k / 8 * stride + k % 8 * 128 + line % 64 * 2
                             : line / 8 * stride + line % 8 * 128 + k * 2);
  return *reinterpret_cast<const unsigned short*>(
      in_shared_memory(address ^ (address >> 3 & 0x70)));
}

struct WarpGroupOperands {
  void add(float& sum) { sums[sum_count++] = &sum; }
  void add(Word descriptor) { descriptors[descriptor_count++] = descriptor; }

  float* sums[128]{};
  Word descriptors[2]{};
  unsigned sum_count = 0, descriptor_count = 0;
};

inline void multiply_in_warp_group(const WarpGroupOperands& all, float (&widened)(Word),
                                   bool transposes_a, bool transposes_b) {
  const Triple at = processor.thread, size = processor.block_size;
  const unsigned thread = (at.x + size.x * (at.y + size.y * at.z)) % 128;
  for (unsigned i = 0; i < all.sum_count; ++i) {
    const unsigned row = thread / 32 * 16 + thread % 32 / 4 + i / 2 % 2 * 8;
    const unsigned column = i / 4 * 8 + thread % 4 * 2 + i % 2;
    for (unsigned k = 0; k < 16; ++k) {
      *all.sums[i] += widened(factor_at(all.descriptors[0], transposes_a, row, k)) *
                      widened(factor_at(all.descriptors[1], transposes_b, column, k));
    }
  }
}

#define DEFINE_WARP_GROUP_PRODUCT(type)                                                     \
  template <bool transposes_a, bool transposes_b, class... Operands>                        \
  void wgmma_mma_async_sync_aligned_m64n256k16_f32_##type##_##type(Operands&... operands) { \
    WarpGroupOperands all;                                                                  \
    (all.add(operands), ...);                                                               \
    multiply_in_warp_group(all, from_##type, transposes_a, transposes_b);                   \
  }
DEFINE_WARP_GROUP_PRODUCT(f16)
DEFINE_WARP_GROUP_PRODUCT(bf16)
#undef DEFINE_WARP_GROUP_PRODUCT

}  // namespace koine::emulator::ptx
