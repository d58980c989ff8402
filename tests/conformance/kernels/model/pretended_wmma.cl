// Makes a device with 32 lanes pass for AMD's `GENERATION`, 11 or 12, with WMMA as the RDNA manuals
// lay it out: lane `l` has row `l % 16` of `a`, and that column of `b` and of the sums.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#undef __KOINE_PTX__
#undef __KOINE_AMDGCN__
#undef __KOINE_GFX__
#define __KOINE_AMDGCN__ 1
#define __KOINE_GFX__ (GENERATION == 11 ? 0x1100 : 0x1200)

#if GENERATION == 11
#define HELD 16
#define LINE(T) T##16
#define ROW_OF_SUM(i) (2 * (i) + get_sub_group_local_id() / 16)
#define __builtin_amdgcn_wmma_f32_16x16x16_f16_w32 wmma_half
#define __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32 wmma_bfloat16
#define __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32 wmma_bytes
#else
#define HELD 8
#define LINE(T) T##8
#define ROW_OF_SUM(i) ((i) + get_sub_group_local_id() / 16 * 8)
#define __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12 wmma_half
#define __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12 wmma_bfloat16
#define __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12 wmma_bytes
#endif

// Every product of the tests is a whole number that a `float` holds.
__attribute__((noinline)) static float8 wmma(LINE(float) a, LINE(float) b, float8 sums) {
#pragma nounroll
  for (uint k = 0; k < 16; ++k) {
    const uint holder = k / HELD * 16;
    const float right = sub_group_broadcast(b[k % HELD], holder + get_sub_group_local_id() % 16);
    for (uint i = 0; i < 8; ++i) sums[i] += sub_group_broadcast(a[k % HELD], holder + ROW_OF_SUM(i)) * right;
  }
  return sums;
}

#define WIDENED(x) __builtin_convertvector(x, LINE(float))
#define FROM_BFLOAT16(x) __builtin_astype(__builtin_convertvector(x, LINE(uint)) << 16, LINE(float))
#define FROM_BYTES(is_signed, x) \
  (is_signed ? WIDENED(__builtin_astype(x, LINE(char))) : WIDENED(__builtin_astype(x, LINE(uchar))))

#define wmma_half(a, b, sums) wmma(WIDENED(a), WIDENED(b), sums)
#define wmma_bfloat16(a, b, sums) wmma(FROM_BFLOAT16(a), FROM_BFLOAT16(b), sums)
#define wmma_bytes(a_is_signed, a, b_is_signed, b, sums, clamps) \
  convert_int8(wmma(FROM_BYTES(a_is_signed, a), FROM_BYTES(b_is_signed, b), convert_float8(sums)))
