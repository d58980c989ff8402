// targets: opencl:cpu
kernel void k(read_only image2d_t picture, global int *out, int n) {
  int (^plus_n)(int) = ^(int x) { return x + n; };
  *out = plus_n(1);
}
