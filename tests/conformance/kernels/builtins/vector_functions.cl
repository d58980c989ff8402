// Built-in functions whose vector forms are more than the scalar one in each lane.
#define SAME(a, b) all((a) == (b))

CHECKS {
  const int one = zero + 1;
  const float4 f = (float4)(1, -2, NAN, INFINITY) * one;

  // Tests give -1 in lanes of the operand's width.
  EXPECT(SAME(isnan(f), (int4)(0, 0, -1, 0)) && isnan(f.z) == 1);
  EXPECT(SAME(isless(f, (float4)0), (int4)(0, -1, 0, 0)));
  EXPECT(SAME(signbit(f.xy), (int2)(0, -1)) && signbit(f.y) == 1);
  EXPECT(SAME(isfinite(f.xyw), (int3)(-1, -1, 0)));

  // A lane's condition is its top bit; a scalar's is any bit.
  EXPECT(SAME(select((int4)1, (int4)2, (int4)(0, 1, -1, INT_MIN) * one), (int4)(1, 1, 2, 2)));
  EXPECT(SAME(select((float2)1, (float2)2, (uint2)(one, 0x80000000)), (float2)(1, 2)));
  EXPECT(SAME(select((uchar3)1, (uchar3)2, (uchar3)(127, 127 + one, 0)), (uchar3)(1, 2, 1)));
  EXPECT(select(1, 2, one) == 2 && select(1.0f, 2.0f, (uint)zero) == 1);
  EXPECT(!any(one) && any(-one) && !any((int3)(one, 2, 3)) && any((char16)((char8)0, (char4)0, 0, 0, 0, -one)));
  EXPECT(all((long3)(-one)) && !all((short8)((short4)(-1), -1, -1, one, -1)));
  EXPECT(bitselect(1.0f * one, -2.0f, -0.0f) == -1);

  // Scalar operands go to every lane.
  EXPECT(SAME(fmax(f.xyz, 0.0f), (float3)(1, 0, 0)) && SAME(min(f.xy, 0.5f), (float2)(0.5f, -2)));
  EXPECT(SAME(clamp((int4)(-5, 0, 5, 9) * one, -1, 6), (int4)(-1, 0, 5, 6)));
  EXPECT(SAME(ldexp(f.xy, 3), (float2)(8, -16)) && SAME(step(0.0f, f.xy), (float2)(1, 0)));
  EXPECT(SAME(mix(f.xy, (float2)(5, 6), 0.25f), (float2)(2, 0)));
  EXPECT(SAME(smoothstep(0.0f, 2.0f, (float3)(f.xy, 3)), (float3)(0.5f, 0, 1)));

  // Second results go to any address space.
  local float3 whole;
  EXPECT(SAME(fract((float3)(1.25f, -1.25f, 3) * one, &whole), (float3)(0.25f, 0.75f, 0)));
  EXPECT(SAME(whole, (float3)(1, -2, 3)));
  EXPECT(SAME(frexp(f.xy, (global int2 *)memory), (float2)(0.5f, -0.5f)) && memory[0] == 1 && memory[1] == 2);

  const float4 p = (float4)(1, 2, 3, 4) * one, q = (float4)(5, -6, 7, 8);
  EXPECT(dot(p.x, q.x) == 5 && dot(p.xy, q.xy) == -7 && dot(p.xyz, q.xyz) == 14 && dot(p, q) == 46);
  EXPECT(SAME(cross(p, q), (float4)(32, 8, -16, 0)) && SAME(cross(p.xyz, q.xyz), (float3)(32, 8, -16)));
  EXPECT(fabs(distance(p.zw, -p.zw) - 10) < 1e-5f && distance(p.x, p.w) == 3);
  EXPECT(fabs(fast_length(p.zw) - 5) < 0.01f && fabs(fast_distance(p, -p) - 10.954f) < 0.02f);
  EXPECT(fabs(fast_normalize(p.zw).y - 0.8f) < 0.002f);

  // High mask bits are ignored.
  const int8 eight = (int8)(10, 11, 12, 13, 14, 15, 16, 17) * one;
  EXPECT(SAME(shuffle(eight, (uint4)(7, 8, 3, 0xfffffff1) * one), (int4)(17, 10, 13, 11)));
  EXPECT(SAME(shuffle(f.xy, (uint8)(1, 0, 1, 0, 3, 2, 1, 1)).s0457, (float4)(-2, -2, 1, -2)));
  EXPECT(SAME(shuffle2(eight.lo, eight.hi, (uint2)(5, 10) * one), (int2)(15, 12)));
  EXPECT(SAME(shuffle2((char2)(1, 2), (char2)(3, 4), (uchar16)(one + 2)), (char16)4));
  DONE;
}
