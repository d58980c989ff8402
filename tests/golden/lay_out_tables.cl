// targets: opencl cuda
constant short3 corners[2] = {(short3)(1, 2, 3), (short3)(4, 5, 6)};
constant short untouched[2] = {1, 2};
kernel void k(global int* x) {
  const int3 own[2] = {(int3)(1, 2, 3), (int3)(4, 5, 6)};
  *x = corners[*x].z + untouched[*x] + own[*x].z;
}
