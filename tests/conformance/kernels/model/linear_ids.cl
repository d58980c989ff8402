// The work-item functions of 2.0, in a range with an offset and short groups at its edges.
CHECKS {
  size_t global_id = 0, local_id = 0;
  for (int d = 2; d >= 0; --d) {
    const size_t from_start = get_global_id(d) - get_global_offset(d), full = get_enqueued_local_size(d);
    global_id = global_id * get_global_size(d) + from_start;
    local_id = local_id * get_local_size(d) + get_local_id(d);
    EXPECT(get_group_id(d) == from_start / full && get_local_id(d) == from_start % full);
    EXPECT(get_local_size(d) == min(full, get_global_size(d) - get_group_id(d) * full));
    EXPECT(get_num_groups(d) == (get_global_size(d) + full - 1) / full);
  }
  EXPECT(get_global_linear_id() == global_id && get_local_linear_id() == local_id);
  EXPECT(atomic_inc(memory + global_id) == 0);
  DONE;
}
