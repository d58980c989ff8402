// A barrier joins one group only, so a scan across groups takes several launches.

kernel void scan_groups(global int* values, global int* totals) {
  size_t i = get_global_id(0);
  int sum = values[i] = work_group_scan_inclusive_add(values[i]);
  if (get_local_id(0) == get_local_size(0) - 1) totals[get_group_id(0)] = sum;
}

kernel void add_earlier_groups(global int* values, global const int* scanned_totals) {
  if (get_group_id(0) > 0) values[get_global_id(0)] += scanned_totals[get_group_id(0) - 1];
}
