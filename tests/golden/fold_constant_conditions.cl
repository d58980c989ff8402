// targets: opencl:cpu
kernel void k(global int *data) {
  int *known = data;
  data[0] = to_local(known) ? 1 : 2;
  if (0) data[1] = 3;  // The user's own branch stays.
}
