// targets: opencl:cpu
kernel void k(global int* x, global uchar2* y) {
  x[0] %= x[1];
  y[0] = y[1] / y[2];
  x[2] = x[3] / 7;  // Untouched.
}
