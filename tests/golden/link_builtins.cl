// targets: cuda hip opencl:cpu
kernel void k(global float2 *x, global int2 *flags) {
  x[0] = fmax(sqrt(x[1]), 1.0f);
  flags[0] = isnan(x[2]);
}
