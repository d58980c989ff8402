// `vloadn` and `vstoren` need only a lane's alignment, step by their own width and touch no more.
#define V(n) JOIN(T, n)
#define ROUND_TRIP(n, first_lane, last_lane)                          \
  for (int i = 0; i < 40; ++i) target[i] = 99;                        \
  {                                                                   \
    const V(n) loaded = vload##n(1, source + 1);                      \
    vstore##n(loaded, 1, target + 1);                                 \
    ok = loaded.first_lane == 1 + n && loaded.last_lane == 2 * n;     \
  }                                                                   \
  for (int i = 0; i < 40; ++i) ok &= target[i] == (i > n && i <= 2 * n ? i : 99);

constant T JOIN(table_, T)[] = {0, 1, 2, 3, 4, 5, 6, 7};

CHECKS {
  global T *source = (global T *)memory;
  local T target[40];
  for (int i = 0; i < 40; ++i) source[i] = i + zero;
  int ok;
  ROUND_TRIP(2, s0, s1) EXPECT(ok);
  ROUND_TRIP(3, s0, s2) EXPECT(ok);
  ROUND_TRIP(4, s0, s3) EXPECT(ok);
  ROUND_TRIP(8, s0, s7) EXPECT(ok);
  ROUND_TRIP(16, s0, sf) EXPECT(ok);

  T own[5] = {9, 9, 9, 9, 9};
  vstore3(vload3(zero + 1, JOIN(table_, T) + 1), 0, own + 1);
  EXPECT(own[0] == 9 && own[1] == 4 && own[3] == 6 && own[4] == 9);
  DONE;
}
