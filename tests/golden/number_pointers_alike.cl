// targets: opencl:cpu
kernel void k(global ulong* out) {
  local int shared[2];
  int* any = shared + 1;
  out[0] = (ulong)any - (ulong)shared;
  out[1] = (ulong)out;  // Untouched.
}
