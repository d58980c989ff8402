// `half` in memory, without the extension. 0x3c00 is 1, 0x4000 is 2, 0x4200 is 3, 0x4400 is 4.
CHECKS {
  global half *halves = (global half *)memory;
  global ushort *bits = (global ushort *)memory;
  const float4 f = (float4)(1, 2, 3, 4) + zero;

  for (int i = 0; i < 48; ++i) bits[i] = 0x7777;
  vstore_half3(f.xyz, 1, halves);
  vstorea_half3(f.wzy, 2, halves);
  barrier(CLK_GLOBAL_MEM_FENCE);
  EXPECT(bits[2] == 0x7777 && bits[3] == 0x3c00 && bits[5] == 0x4200 && bits[6] == 0x7777);
  EXPECT(bits[7] == 0x7777 && bits[8] == 0x4400 && bits[10] == 0x4000 && bits[11] == 0x7777);
  EXPECT(all(vload_half3(1, halves) == f.xyz) && all(vloada_half3(2, halves) == f.wzy));
  EXPECT(vload_half(4, halves) == 2 && all(vload_half2(0, halves + 9) == f.zy));

  vstorea_half16((float16)(f, -f, 2 * f, f / 2), 1, halves);
  EXPECT(all(vloada_half4(5, halves) == -f) && all(vload_half8(3, halves) == (float8)(2 * f, f / 2)));
  EXPECT(vloada_half16(1, halves).sf == 2);

  local ushort nearby[4];
  vstorea_half2_rtp((float2)(1.0001f, -1.0001f) + zero, 0, (local half *)nearby);
  vstore_half2_rtn((float2)(1.0001f, -1.0001f) + zero, 1, (local half *)nearby);
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(nearby[0] == 0x3c01 && nearby[1] == 0xbc00 && nearby[2] == 0x3c00 && nearby[3] == 0xbc01);

  ushort own[3] = {1 + zero, 0xfc00, 0x7e00};
  EXPECT(vload_half(0, (half *)own) == 0x1p-24f && vload_half(1, (half *)own) == -INFINITY);
  EXPECT(isnan(vload_half(2, (half *)own)));
  DONE;
}
