// targets: opencl:cpu
kernel void k(global uchar* narrow, global float* x) {
  narrow[0] = x[0];
  narrow[1] = 1e30f;
  x[1] = narrow[2];  // Untouched.
}
