// Right for sub-groups of any width, and for a short last one.
kernel void sum(global const int* values, global int* total) {
  int part = sub_group_reduce_add(values[get_global_id(0)]);
  if (get_sub_group_local_id() == 0) atomic_add(total, part);
}
