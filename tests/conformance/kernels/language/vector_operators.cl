// Every operator on integer vectors of `T`, against the scalar operator in each lane.
#define V JOIN(T, 3)
#define LANEWISE(op) ((a op b).x == (T)(a.x op b.x) && (a op b).y == (T)(a.y op b.y) && (a op b).z == (T)(a.z op b.z))
#define COMPARED(op) ((a op b).x == -(a.x op b.x) && (a op b).y == -(a.y op b.y) && (a op b).z == -(a.z op b.z))
#define UPDATED(op) (c = a, c op##= b, all(c == (a op b)))

CHECKS {
  const V a = (V)(100 + zero, -7, 0), b = (V)(50, -7, 3 + zero);
  V c;
  EXPECT(LANEWISE(+) && LANEWISE(-) && LANEWISE(*) && LANEWISE(/) && LANEWISE(%));
  EXPECT(LANEWISE(&) && LANEWISE(|) && LANEWISE(^));
  EXPECT(COMPARED(==) && COMPARED(!=) && COMPARED(<) && COMPARED(<=) && COMPARED(>) && COMPARED(>=));
  EXPECT(COMPARED(&&) && COMPARED(||) && (!a).x == 0 && (!a).z == -1);
  EXPECT(UPDATED(+) && UPDATED(-) && UPDATED(*) && UPDATED(/) && UPDATED(%));
  EXPECT(UPDATED(&) && UPDATED(|) && UPDATED(^) && UPDATED(<<) && UPDATED(>>));
  EXPECT((-a).y == 7 && (~a).y == 6 && (+a).x == 100 && sizeof(a < b) == sizeof(V));

  // Counts wrap at the lane's own width, and narrow lanes are not promoted.
  const int bits = 8 * sizeof(T);
  EXPECT((b << (V)(bits + 1)).x == 100 && (b >> (V)(2 * bits + 1)).x == 25 && (b << (T)bits).z == 3);
  EXPECT(((a + a + a) / (T)3).x == (T)(3 * a.x) / 3);

  c = a;
  EXPECT(all(c++ == a) && all(c == a + (T)1) && all(--c == a));
  EXPECT(all((a > b ? a : b) == max(a, b)) && ((V)(1, -1, 0) ? a : b).x == 50);

  // Both sides of a vector `&&` and `?:` are evaluated.
  int count = 0;
  c = (V)0;
  EXPECT(!any(c && (count++, a)) && all((c ? (count++, a) : b) == b) && count == 2);
  DONE;
}
