// targets: opencl:cpu
int next(int* state) { return ++*state; }
int twice(int x) { return 2 * x; }
kernel void k(global int* out, int n) {
  out[0] = next(&n) - next(&n);
  out[n] = next(&n);
  out[1] = twice(n) + twice(out[2]);  // Untouched.
}
