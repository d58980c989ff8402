// A division or a conversion that has no right answer gives some value of `T`, and changes nothing
// else: neither the lanes beside it nor the tests around it.
#define IS_SIGNED ((T)-1 < 0)
#define LOWEST ((T)(IS_SIGNED ? 1UL << (8 * sizeof(T) - 1) : 0))

// Through memory, where the lanes are packed side by side.
#define CHECK_WIDTH(n)                                                                        \
  {                                                                                           \
    global JOIN(T, n) *a = (global JOIN(T, n) *)x, *b = (global JOIN(T, n) *)y;               \
    global JOIN(T, n) *out = (global JOIN(T, n) *)(memory + 1024 + 128 * n);                  \
    out[0] = *a / *b;                                                                         \
    out[1] = *a % *b;                                                                         \
    out[2] = JOIN(JOIN(convert_, T), n)(*(global float##n *)reals);                           \
    volatile global T *lanes = (volatile global T *)out;                                      \
    const int stride = sizeof(*out) / sizeof(T);                                              \
    for (int i = 1; i < n + zero; i += 2) {                                                   \
      EXPECT(lanes[i] == (90 + i) / 7 && lanes[stride + i] == (90 + i) % 7);                  \
      EXPECT(lanes[2 * stride + i] == i);                                                     \
    }                                                                                         \
  }

CHECKS {
  global T *x = (global T *)memory, *y = (global T *)(memory + 64);
  global float *reals = (global float *)(memory + 128);
  const float too_far[] = {1e30f, -1e30f, NAN, 70000.5f, -300.0f, INFINITY, 300.0f, 5e9f};
  for (int i = zero; i < 16; ++i) {
    x[i] = i % 2 ? 90 + i : i % 4 ? LOWEST : 82;
    y[i] = i % 2 ? 7 : i % 4 ? -1 : 0;
    reals[i] = i % 2 ? i + 0.5f : too_far[i / 2];
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  CHECK_WIDTH(3)
  CHECK_WIDTH(8)

  const T divisor = y[0];
  x[1] /= divisor;
  EXPECT(divisor == 0);
  x[3] %= 0;
  const T narrowed = reals[0];
  EXPECT((ulong)(T)(narrowed + zero) == (ulong)narrowed);

#ifdef __KOINE__
  // What docs/dialect.md promises.
  EXPECT(x[0] / divisor == 82 && x[0] % divisor == 0);
  EXPECT(!IS_SIGNED || ((T)(x[2] / y[2]) == LOWEST && x[2] % y[2] == 0));
  EXPECT((T)reals[4] == 0 && (T)NAN == 0 && (T)reals[0] == (T)1e30f && (T)reals[2] == (T)-1e30f);
  EXPECT((T)reals[0] == (sizeof(T) < 4 ? (T)-1 : (T)~LOWEST) && (T)reals[6] == (T)70000);
#endif
  DONE;
}
