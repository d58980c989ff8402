// cl_amd_media_ops and cl_amd_media_ops2, with values worked out from their specifications.
#pragma OPENCL EXTENSION cl_amd_media_ops : enable
#pragma OPENCL EXTENSION cl_amd_media_ops2 : enable

CHECKS {
  const uint one = zero + 1, a = 0x10203040 * one, b = 0x0f00ff41;
  EXPECT(amd_bitalign(a, b, 36U) == 0x00f00ff4 && amd_bytealign(a, b, 5U) == 0x400f00ff);
  EXPECT(all(amd_bitalign((uint3)a, (uint3)b, (uint3)(0, 16, 31)) == (uint3)(b, 0x30400f00, 0x20406080)));
  EXPECT(amd_pack((float4)(1, 255, 3, 300) * one) == 0xff03ff01);
  EXPECT(amd_unpack0(a) == 64 && amd_unpack1(a) == 48 && amd_unpack2(a) == 32 && amd_unpack3((uint2)a).y == 16);
  EXPECT(amd_lerp(a, b, 0U) == 0x0f109740 && amd_lerp(a, b, 0x01000001U) == 0x10109741);
  EXPECT(amd_sad(a, b, 9U) == 9 + 1 + 32 + 207 + 1 && amd_msad(a, b, 0U) == 209 && amd_sadhi(a, b, 1U) == (241 << 16) + 1);
  EXPECT(amd_sad4((uint4)a, (uint4)(b, a, b, a), 2U) == 484);
  EXPECT(amd_sadw(a, b, 0U) == 0x120 + 0xcf01 && amd_sadd(b, a, 1U) == a - b + 1);
  EXPECT(amd_qsad(0x0007060504030201UL * one, 0x01010101U, 0x0001000000000000UL) == 0x0013000e000a0006UL);
  EXPECT(amd_mqsad(0x0007060504030201UL * one, 0x00000001U, 0UL) == 0x0003000200010000UL);
  EXPECT(amd_bfm(4 * one, 40U) == 0xf00 && amd_bfe(b, 4U, 8U) == 0xf4 && amd_bfe(b, 4U, 0U) == 0);
  EXPECT(amd_bfe((int)b, 4U, 8U) == -12 && amd_bfe(INT_MIN * (int)one, 28U, 8U) == -8 && amd_bfe(0x80000000 * one, 28U, 8U) == 8);
  EXPECT(amd_median3(zero - 4, 9, 2) == 2 && amd_min3(a, b, 7U) == 7 && amd_max3(1.0f * one, -2.0f, 0.5f) == 1);
  DONE;
}
