// Koine fuses a multiply and an add within one expression, and nowhere else. The square of `x` is
// 1 + 2^-11 + 2^-24, and rounding it loses the last term.
float unfused(float x, float y) {
#pragma OPENCL FP_CONTRACT OFF
  return x * x - y;
}

CHECKS {
  const float x = 1 + 0x1p-12f + zero, rounded = 1 + 0x1p-11f + zero;
  EXPECT(x * x - rounded == 0x1p-24f && rounded - x * x == -0x1p-24f);
  EXPECT(((float2)x * x - rounded).y == 0x1p-24f);
  float sum = -rounded;
  sum += x * x;
  EXPECT(sum == 0x1p-24f);

  const float square = x * x;
  EXPECT(square - rounded == 0 && unfused(x, rounded) == 0);
  DONE;
}
