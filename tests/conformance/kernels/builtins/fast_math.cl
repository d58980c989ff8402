// What `-cl-fast-relaxed-math` still promises.
CHECKS {
  const float x = zero - 1.5f;
  EXPECT(fabs(pow(x, zero + 2.0f) - 2.25f) < 0.01f && fabs(pow(x, zero + 3.0f) + 3.375f) < 0.01f);
  EXPECT(fabs(pown(x, zero - 3) + 0.296296f) < 0.001f && fabs(rootn(x * x * x, 3) - x) < 0.01f);
  EXPECT(fabs(sin(x) + 0.997495f) < 0.001f && fabs(exp(x) - 0.22313f) < 0.001f);
  EXPECT(fabs(length((float2)(2 * x, 4)) - 5) < 0.01f && fabs(normalize((float2)(2 * x, 4)).y - 0.8f) < 0.01f);
  EXPECT(__FAST_RELAXED_MATH__ == 1);
  DONE;
}
