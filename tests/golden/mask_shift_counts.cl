// targets: cuda
kernel void k(global int *x, global long *y, global uchar2 *z, int n) {
  x[0] = x[1] << n;
  y[0] >>= n;
  x[2] = x[3] >> 33;
  z[0] = z[1] >> 9;
  x[4] = x[5] << 3;  // Untouched.
}
