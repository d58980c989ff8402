// Vector literals, swizzles and reinterpretation.
#define SAME(a, b) all((a) == (b))

typedef struct { float4 rows[2]; } Matrix;

int4 counted(int *calls) { return (int4)(1, 2, 3, 4) * ++*calls; }

CHECKS {
  const int one = zero + 1;
  int4 v = (int4)(one, (int2)(2, 3), 4);
  int16 w = (int16)(v, v + 4, (int8)(v + 8, (int3)(13, 14, 15), 16));
  EXPECT(w.s0 == 1 && w.s9 == 10 && w.sA == 11 && w.sf == 16 && SAME((int4)(one), (int4)(1, 1, 1, 1)));
  EXPECT(SAME(w.hi.lo, v + 8) && SAME(w.odd.even, (int4)(2, 6, 10, 14)) && w.lo.hi.wzyx.s1 == 7);
  EXPECT(SAME(v.xxyyzzww.odd, v) && SAME(w.sFE0, (int3)(16, 15, 1)) && v.xyz.hi.x == 3);

  // The source is read before any lane is written.
  v.wzyx = v;
  EXPECT(SAME(v, (int4)(4, 3, 2, 1)));
  v.xy += v.yx;
  v.hi.yx = v.zw;
  EXPECT(SAME(v, (int4)(7, 7, 1, 2)));
  v = (int4)(v.w, v.xyz);
  EXPECT(SAME(v, (int4)(2, 7, 7, 1)) && SAME(v.xz = (int2)(5, 6), (int2)(5, 6)) && v.z++ == 6 && v.z == 7);
  w.even.odd = (int4)0;
  EXPECT(w.s1 == 2 && w.s2 == 0 && w.s4 == 5 && w.se == 0);

  // The base is evaluated once.
  int calls = 0, i = 0;
  EXPECT(SAME(counted(&calls).wwx, (int3)(4, 4, 1)) && calls == 1);
  global int4 *far = (global int4 *)memory;
  far[i++].yw += (int2)(one, 2);
  EXPECT(i == 1 && memory[0] == 0 && memory[1] == 1 && memory[3] == 2);

  Matrix m = {{(float4)(1), {1, 2, 3, 4}}};
  m.rows[one].zx *= 2;
  EXPECT(SAME(m.rows[1], (float4)(2, 2, 6, 4)) && SAME(2 * m.rows[0] - 1, (float4)1));

  EXPECT(SAME((int2)(bool)one, (int2)(-1)) && SAME((float2)(one), (float2)(1.0f)) && SAME((uchar2)(one + 256), (uchar2)1));
  EXPECT(as_int((uchar4)(one, 2, 3, 4)) == 0x04030201 && SAME(as_short2(0x00020001 * one), (short2)(1, 2)));
  EXPECT(as_float(0x3f800000 * one) == 1 && SAME(as_int3(v), v.xyz) && as_long2(v).y == (1L << 32) + 7);
  EXPECT(vec_step(float3) == 4 && vec_step(w) == 16 && vec_step(char) == 1);
  DONE;
}
