// targets: opencl:cpu
int positive(int x) { if (x > 0) return x; }
int untouched(int x) { if (x > 0) return x; else return 0; }
kernel void k(global int2* out) {
  int2 pair;
  pair.x = positive(untouched(out->y));
  *out = pair;
}
