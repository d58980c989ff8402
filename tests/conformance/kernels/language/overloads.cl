// A program's own overloads stand beside the built-in functions of their name.
typedef struct { float x; } Own;

float twice_before(float x) { return fmin(x, 9.5f) + fmin(x, 9.5f); }
__attribute__((overloadable)) int fmin(int a, int b) { return a < b ? a : b; }
float after(float x) { return fmin(x, 9.5f); }
__attribute__((overloadable)) float fmin(Own a, Own b) { return fmin(a.x, b.x); }

float length(Own a, int scale) { return scale * length((float2)(a.x, 4)); }

// One that redefines a built-in takes its place.
__attribute__((overloadable)) float step(float edge, float x) { return 42; }
float mix(float a, float b, float c) { return a + b + c; }

CHECKS {
  const float half_one = 0.5f + zero;
  const Own three = {3};
  EXPECT(twice_before(half_one) == 1 && after(half_one) == 0.5f && fmin(7 + zero, 8) == 7);
  EXPECT(fmin(three, three) == 3 && fmin((float2)(half_one), 2.0f).y == 0.5f);
  EXPECT(length(three, 2) == 10 && length(-half_one) == 0.5f);
  EXPECT(step(half_one, 1.0f) == 42 && step((float2)(half_one), (float2)(1)).x == 1);
  EXPECT(mix(half_one, 1, 2L) == 3.5f);
  DONE;
}
