// targets: cuda opencl:cpu
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void k(global half *x, global float *y) {
  x[0] = -(x[1] + 1.5h);
  y[0] = x[2] < x[3] ? x[4] : y[1];
  x[5] = x[6];  // Untouched.
}
