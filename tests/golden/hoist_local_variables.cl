// targets: cuda opencl:cpu
kernel void small(global int *out) {
  local int tile[4][8], count;
  local int *own = tile[1];
  count = own[2] + sizeof tile;
  *out = count;
}

kernel void beyond_48_kb(global int *out) {
  local char first[3];
  local int large[20000];
  *out = first[0] + large[*out];
}
