// targets: cuda hip opencl opencl:cpu
kernel void ignores_groups(global double4 *out, constant double4 *in, double scale) {
  out[get_global_id(0)] = in[get_global_id(1)];
}

kernel __attribute__((reqd_work_group_size(8, 4, 1))) void sees_groups(global ulong *out, local int *spare) {
  *out = get_group_id(1) + get_local_size(0) + get_global_size(0) + get_work_dim();
}
