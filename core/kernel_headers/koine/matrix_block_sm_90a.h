// Part of <koine/matrix_block.h>: the product of 16-bit numbers by Hopper's `wgmma`, in which four
// warps make 64 rows from factors in local memory.
//
// Slices that are 64 deep are copied into a ring while earlier ones are multiplied. A slice is six
// panels, two of A and four of B, and a panel is 64 runs of 128 bytes. The chunks of run `r` are
// shuffled by `^ r % 8`, which the PTX manual calls the swizzle of 128 bytes.
#pragma once

#define KOINE_BLOCK_SIDE 64
#define KOINE_BLOCK_RUN_CHUNKS 8
#define KOINE_BLOCK_PANEL_CHUNKS (KOINE_BLOCK_SIDE * KOINE_BLOCK_RUN_CHUNKS)
#define KOINE_BLOCK_A_CHUNKS (MATRIX_BLOCK_ROWS * KOINE_BLOCK_RUN_CHUNKS)
#define KOINE_BLOCK_SLOT_CHUNKS \
  (KOINE_BLOCK_A_CHUNKS + MATRIX_BLOCK_COLUMNS * KOINE_BLOCK_RUN_CHUNKS)
/// The shuffle repeats after this many chunks, and panels must be aligned to it.
#define KOINE_BLOCK_PERIOD (8 * KOINE_BLOCK_RUN_CHUNKS)
/// Two slices may be on their way in, while two are being multiplied.
#define KOINE_BLOCK_AHEAD 2
#define KOINE_BLOCK_SLOTS 4
#define KOINE_BLOCK_RING_CHUNKS (KOINE_BLOCK_SLOTS * KOINE_BLOCK_SLOT_CHUNKS + KOINE_BLOCK_PERIOD)

typedef struct {
  local uint4* chunks;
  uint address;  ///< As instructions name it.
} koine_block_ring;

#define KOINE_BLOCK_RUNS_AT_ONCE (MATRIX_BLOCK_ITEMS / KOINE_BLOCK_RUN_CHUNKS)

/// From a work-item's first chunk of a slice to its chunk `i`: in runs, and in elements along them.
KOINE_MATRIX_FUNCTION uint2 koine_block_step(koine_block_factor factor, uint i) {
  const uint runs = i * KOINE_BLOCK_RUNS_AT_ONCE, in_panel = runs % KOINE_BLOCK_SIDE;
  return factor.runs_along_depth ? (uint2)(runs, 0) : (uint2)(in_panel, runs - in_panel);
}

/// Starts to copy a factor's part of the slice at depth `start`, to that chunk of the ring.
KOINE_MATRIX_FUNCTION void koine_block_request(koine_block_ring ring, uint to,
                                               const global uchar* p, koine_block_factor factor,
                                               uint width, uint start) {
  const uint item = get_local_linear_id(), own_run = item / KOINE_BLOCK_RUN_CHUNKS;
  const uint2 corner = factor.runs_along_depth ? (uint2)(0, start) : (uint2)(start, 0);
  const uint2 size =
      factor.runs_along_depth ? (uint2)(width, KOINE_BLOCK_SIDE) : (uint2)(KOINE_BLOCK_SIDE, width);
  const uint2 first = corner + (uint2)(own_run, item % KOINE_BLOCK_RUN_CHUNKS * 8);
  to += item ^ own_run % 8;
  if (factor.is_aligned && corner.x + size.x <= factor.runs &&
      corner.y + size.y <= factor.run_length) {
    const size_t from = (size_t)p + koine_block_offset_at(factor, first.x, first.y);
    KOINE_MATRIX_FOR(i, width / KOINE_BLOCK_RUNS_AT_ONCE) {
      const uint2 step = koine_block_step(factor, i);
      __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                       :
                       : "r"(ring.address + (to + i * MATRIX_BLOCK_ITEMS) * 16),
                         "l"(from + koine_block_offset_at(factor, step.x, step.y))
                       : "memory");
    }
    return;
  }
#pragma nounroll
  for (uint i = 0; i < width / KOINE_BLOCK_RUNS_AT_ONCE; ++i, to += MATRIX_BLOCK_ITEMS) {
    const uint2 at = first + koine_block_step(factor, i);
    if (factor.is_aligned) {
      __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                       :
                       : "r"(ring.address + to * 16),
                         "l"((size_t)p + koine_block_offset_at(factor, at.x, at.y)),
                         "r"(koine_block_bytes_at(factor, at.x, at.y))
                       : "memory");
    } else {
      ring.chunks[to] = koine_block_read(p, factor, at.x, at.y);
    }
  }
}

/// The manual's matrix descriptor, for the 16 elements from depth `k` of the panels at that chunk.
KOINE_MATRIX_FUNCTION ulong koine_block_descriptor(koine_block_ring ring, uint chunk,
                                                   koine_block_factor factor, uint k) {
  const uint first = ring.address / 16 % 0x4000 + chunk +
                     (factor.runs_along_depth ? k / 8 : k * KOINE_BLOCK_RUN_CHUNKS);
  const uint swizzle_of_128_bytes = 1U << 30;
  return upsample(swizzle_of_128_bytes | KOINE_BLOCK_PERIOD,
                  (KOINE_BLOCK_PANEL_CHUNKS << 16) + first);
}

#define KOINE_BLOCK_REGISTERS                                                                  \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, " \
  "%20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, " \
  "%38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, " \
  "%56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, " \
  "%74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, " \
  "%92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, "   \
  "%108, %109, %110, %111, %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, " \
  "%123, %124, %125, %126, %127"

// The instruction counts both rows of 8 columns before the next 8.
#define KOINE_BLOCK_PAIR(t, i) \
  "+f"(block->tiles[t].elements[i]), "+f"(block->tiles[t].elements[i + 1])
#define KOINE_BLOCK_TILE(t) \
  KOINE_BLOCK_PAIR(t, 0), KOINE_BLOCK_PAIR(t, 4), KOINE_BLOCK_PAIR(t, 2), KOINE_BLOCK_PAIR(t, 6)
#define KOINE_BLOCK_FOUR(t) \
  KOINE_BLOCK_TILE(t), KOINE_BLOCK_TILE(t + 1), KOINE_BLOCK_TILE(t + 2), KOINE_BLOCK_TILE(t + 3)
#define KOINE_BLOCK_SUMS \
  KOINE_BLOCK_FOUR(0), KOINE_BLOCK_FOUR(4), KOINE_BLOCK_FOUR(8), KOINE_BLOCK_FOUR(12)

#define KOINE_BLOCK_INSTRUCTION(type, transposes)                                       \
  __asm__ volatile("wgmma.mma_async.sync.aligned.m64n256k16.f32." type "." type         \
                   " {" KOINE_BLOCK_REGISTERS "}, %128, %129, 1, 1, 1, " transposes ";" \
                   : KOINE_BLOCK_SUMS                                                   \
                   : "l"(left), "l"(right)                                              \
                   : "memory")

#define KOINE_BLOCK_ORDER(instruction) __asm__ volatile(instruction ";" : : : "memory")

/// The sums change behind the compiler's back, so it must move no use of them across these.
#define KOINE_BLOCK_ORDER_SUMS(instruction) \
  __asm__ volatile(instruction ";" : KOINE_BLOCK_SUMS : : "memory")

KOINE_MATRIX_FUNCTION void koine_block_request_slice(koine_block_ring ring, uint slice,
                                                     const global uchar* a, koine_block_factor of_a,
                                                     const global uchar* b,
                                                     koine_block_factor of_b) {
  const uint slot = slice % KOINE_BLOCK_SLOTS * KOINE_BLOCK_SLOT_CHUNKS,
             start = slice * KOINE_BLOCK_SIDE;
  if (start < (of_a.runs_along_depth ? of_a.run_length : of_a.runs)) {
    koine_block_request(ring, slot, a, of_a, MATRIX_BLOCK_ROWS, start);
    koine_block_request(ring, slot + KOINE_BLOCK_A_CHUNKS, b, of_b, MATRIX_BLOCK_COLUMNS, start);
  }
  KOINE_BLOCK_ORDER("cp.async.commit_group");
}

// A slot is filled again two slices after it was given to `wgmma`. By then each warp has waited for
// that slice's product, and has passed a barrier since.
#define KOINE_BLOCK_DEFINE_BY_WARP_GROUPS(T, type)                                               \
  KOINE_MATRIX_FUNCTION void koine_block_by_warp_groups_##T(                                     \
      matrix_block_float* block, const global uchar* a, koine_block_factor of_a,                 \
      const global uchar* b, koine_block_factor of_b, uint depth, local uint4* room) {           \
    if (depth == 0) return;                                                                      \
    const uint address = (uint)(size_t)room, gap = -address / 16 % KOINE_BLOCK_PERIOD;           \
    const koine_block_ring ring = {room + gap, address + gap * 16};                              \
    const uint own_panel =                                                                       \
        sub_group_broadcast(get_sub_group_id() / 4, 0) * KOINE_BLOCK_PANEL_CHUNKS;               \
    for (uint slice = 0; slice < KOINE_BLOCK_AHEAD; ++slice)                                     \
      koine_block_request_slice(ring, slice, a, of_a, b, of_b);                                  \
    uint slice = 0;                                                                              \
    _Pragma("nounroll") do {                                                                     \
      KOINE_BLOCK_ORDER("cp.async.wait_group 1");                                                \
      KOINE_BLOCK_ORDER("fence.proxy.async.shared::cta");                                        \
      barrier(CLK_LOCAL_MEM_FENCE);                                                              \
      koine_block_request_slice(ring, slice + KOINE_BLOCK_AHEAD, a, of_a, b, of_b);              \
      KOINE_BLOCK_ORDER_SUMS("wgmma.fence.sync.aligned");                                        \
      const uint slot = slice % KOINE_BLOCK_SLOTS * KOINE_BLOCK_SLOT_CHUNKS;                     \
      KOINE_MATRIX_FOR(part, KOINE_BLOCK_SIDE / MATRIX_SIZE) {                                   \
        const ulong left =                                                                       \
            koine_block_descriptor(ring, slot + own_panel, of_a, part * MATRIX_SIZE);            \
        const ulong right =                                                                      \
            koine_block_descriptor(ring, slot + KOINE_BLOCK_A_CHUNKS, of_b, part * MATRIX_SIZE); \
        if (of_a.runs_along_depth && of_b.runs_along_depth) {                                    \
          KOINE_BLOCK_INSTRUCTION(type, "0, 0");                                                 \
        } else if (of_a.runs_along_depth) {                                                      \
          KOINE_BLOCK_INSTRUCTION(type, "0, 1");                                                 \
        } else if (of_b.runs_along_depth) {                                                      \
          KOINE_BLOCK_INSTRUCTION(type, "1, 0");                                                 \
        } else {                                                                                 \
          KOINE_BLOCK_INSTRUCTION(type, "1, 1");                                                 \
        }                                                                                        \
      }                                                                                          \
      KOINE_BLOCK_ORDER("wgmma.commit_group.sync.aligned");                                      \
      KOINE_BLOCK_ORDER("wgmma.wait_group.sync.aligned 1");                                      \
    }                                                                                            \
    while (slice++ < (depth - 1) / KOINE_BLOCK_SIDE);                                            \
    KOINE_BLOCK_ORDER_SUMS("wgmma.wait_group.sync.aligned 0");                                   \
    KOINE_BLOCK_ORDER("cp.async.wait_group 0");                                                  \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                \
  }
KOINE_BLOCK_DEFINE_BY_WARP_GROUPS(half, "f16")
KOINE_BLOCK_DEFINE_BY_WARP_GROUPS(bfloat16, "bf16")
