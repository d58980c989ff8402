// One function serves global, local and private memory.
int sum(const int* values, int count) {
  int total = 0;
  for (int i = 0; i < count; ++i) total += values[i];
  return total;
}

kernel void sum_everywhere(global const int* in, global int* out) {
  local int doubled[3];
  int own[3] = {100, 200, 300};
  size_t i = get_local_id(0);
  doubled[i] = 2 * in[i];
  barrier(CLK_LOCAL_MEM_FENCE);

  const int* chosen = in;  // Its address space is known only at run time.
  if (i == 1) chosen = doubled;
  if (i == 2) chosen = own;
  out[i] = sum(chosen, 3);
}
