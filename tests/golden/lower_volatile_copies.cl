// targets: cuda
kernel void k(volatile global float2 *pairs, volatile global int *untouched) {
  pairs[0] = pairs[1];
  untouched[0] = pairs[2].x;
}
