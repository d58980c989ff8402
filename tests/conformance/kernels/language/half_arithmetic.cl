// `half` as a type like any other. Each operation rounds to half.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef struct { char tag; half3 colour; } Pixel;
constant half weights[] = {0.5h, 1, -2.25f};

half twice(half x) { return x + x; }

CHECKS {
  const half one = zero + 1;
  half big = 2048 * one;
  EXPECT(big + one == 2048 && big + one + one == 2048 && big + twice(one) == 2050 && big + 1.0f == 2049);
  EXPECT(sizeof(half) == 2 && sizeof(one * 2) == 2 && sizeof(one * 2.0f) == 4 && sizeof(Pixel) == 16);
  EXPECT(isinf(big * big) && -one < 0 && !(one - one) && (bool)(one / 4) && as_ushort(-(one - one)) == 0x8000);
  big /= 4;
  big++;
  EXPECT(big == 513 && (int)(big / 2) == 256 && weights[zero + 2] == -2.25h && (half)(0.1f + zero) == 0.1h);

  half4 v = (half4)(one, 2, 3, 4);
  v.xy = v.yx * 3;
  EXPECT(all(v == (half4)(6, 3, 3, 4)) && sizeof(v < 4) == 8 && (v < 4).y == -1 && (v > 3.0h ? v : -v).y == -3);
  EXPECT(dot(v, v) == 70 && length(v.zw) == 5 && cross(v.xyz, v.wzy).y == -6 && isnan(v).x == 0 && isequal(v, v).w == -1);
  EXPECT(all(shuffle(v, (ushort2)(3, 4)) == v.wx) && all(select(v.xy, v.zw, (short2)(1, -1)) == v.xw));
  EXPECT(all(fma(v, v, (half4)one) == (half4)(37, 10, 10, 17)) && all(convert_int4(max(v, 4.0h)) == (int4)(6, 4, 4, 4)));

  // Pairs of lanes share an instruction, and each lane still rounds once.
  const half8 w = (half8)(v, 2048, 1.0009765625h, -(half)zero, 0x1p-24h);
  EXPECT(all(w + one == (half8)(7, 4, 4, 5, 2048, 2, 1, 1)) && all(w.lo - w.s1230 == (half4)(3, 0, -1, -2)));
  EXPECT(all((w * 0.5h).hi == (half4)(1024, 0.50048828125h, 0, 0)) && signbit((w * one).s6));
  EXPECT(all(w.s55 * w.s55 - (half2)(1.001953125h, 1) == (half2)(0x1p-20h, 0x1p-9h)));

  global half *far = (global half *)memory;
  vstore3(v.xyz, 1, far);
  far[3] += one;
  EXPECT(all(vload2(0, far + 3) == (half2)(7, 3)) && vload_half(5, far) == 3 && far[6] == 0);
  DONE;
}
