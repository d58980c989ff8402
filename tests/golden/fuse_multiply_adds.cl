// targets: opencl:cpu
kernel void fused(global float *x, float a, float b, float c) {
  x[0] = a * b + c;
  x[1] = c - a * b;
  x[2] = a * b - c * a;
  x[3] += a * b;
}

kernel void untouched(global float *x, float a, float b, float c) {
  float product = a * b;
  x[0] = product + c;
  x[1] = 2.0f * 3.1f + c;
  {
#pragma OPENCL FP_CONTRACT OFF
    x[2] = a * b + c;
  }
}
