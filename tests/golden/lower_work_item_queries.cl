// targets: opencl:cpu
kernel void k(global ulong *out, uint dimension) {
  out[0] = get_local_id(dimension);
  out[1] = get_global_size(3) + get_global_id(3);
  out[2] = get_global_linear_id();
}
