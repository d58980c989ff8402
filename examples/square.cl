// No guard is needed: a range has exactly as many work-items as were asked for.
kernel void square(global float* values) {
  size_t i = get_global_id(0);
  values[i] *= values[i];
}
