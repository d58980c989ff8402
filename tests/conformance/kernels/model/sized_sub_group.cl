// A kernel that requires sub-groups of `SIZE`, and one that has the device's and shares a function.
#define REQUIRED __attribute__((intel_reqd_sub_group_size(SIZE)))

int warp_sum(int x) {
  for (uint distance = get_max_sub_group_size() / 2; distance > 0; distance /= 2)
    x += sub_group_shuffle_xor(x, distance);
  return x;
}

REQUIRED kernel void sums(global int* values) { values[get_global_id(0)] = warp_sum(values[get_global_id(0)]); }
kernel void own_sums(global int* values) { values[get_global_id(0)] = warp_sum(values[get_global_id(0)]); }

REQUIRED kernel void by_real_size(global int* values) {
  int x = values[get_global_id(0)];
  for (uint distance = get_sub_group_size() / 2; distance > 0; distance /= 2)
    x += sub_group_shuffle_xor(x, distance);
  values[get_global_id(0)] = x;
}

REQUIRED kernel void real_sums(global float* values) {
  values[get_global_id(0)] = sub_group_reduce_add(values[get_global_id(0)]);
}

// Leaves the line of the last expectation that fails.
#define EXPECT(condition) if (!(condition)) failed = __LINE__
#define VALUE(lane) ((int)((lane) * 7 + id) % 11 - 5)

REQUIRED kernel void functions(global int* lines) {
  const uint item = get_local_id(0), id = item / SIZE, lane = item % SIZE;
  const uint lanes = min((uint)get_local_size(0) - id * SIZE, (uint)SIZE);
  const int x = VALUE(lane);
  int failed = 0, sum = 0, before = 0, most = -5, in_four = 0;
  for (uint i = 0; i < lanes; ++i) {
    sum += VALUE(i);
    if (i < lane) before += VALUE(i);
    if (i <= lane) most = max(most, VALUE(i));
    if (i / 4 == lane / 4) in_four += VALUE(i);
  }
  EXPECT(get_sub_group_id() == id && get_sub_group_local_id() == lane && get_sub_group_size() == lanes);
  EXPECT(get_num_sub_groups() == (get_local_size(0) + SIZE - 1) / SIZE);
  EXPECT(get_enqueued_num_sub_groups() == (get_enqueued_local_size(0) + SIZE - 1) / SIZE);
  EXPECT(!sub_group_elect() == (lane != 0));

  EXPECT(sub_group_reduce_add((long)x << 32) == (long)sum << 32);
  EXPECT(sub_group_scan_exclusive_add(x) == before);
  EXPECT(sub_group_scan_inclusive_max((char)x) == most);
  EXPECT(sub_group_non_uniform_scan_inclusive_add(x) == before + x);
  EXPECT(sub_group_clustered_reduce_add(x, 4) == in_four);
  EXPECT(work_group_reduce_max(item) == get_local_size(0) - 1);
  EXPECT(sub_group_broadcast((int2)(x, lane), lanes - 1).x == VALUE(lanes - 1));
  EXPECT(sub_group_shuffle_down(x, 3) == VALUE(lane + 3) || lane + 3 >= lanes);
  EXPECT(sub_group_shuffle_up((float)x, 2) == VALUE(lane - 2) || lane < 2);
  EXPECT(sub_group_rotate(x, -1) == VALUE((lane + SIZE - 1) % SIZE) || lanes < SIZE);

  EXPECT(!sub_group_any(item == 1) == (id != 0));
  EXPECT(!sub_group_all(item != 1) == (id == 0));
  EXPECT(!sub_group_non_uniform_reduce_logical_xor(2) == (lanes % 2 == 0));
  const uint4 thirds = sub_group_ballot(lane % 3 == 0);
  EXPECT(sub_group_ballot_bit_count(thirds) == (lanes + 2) / 3);
  EXPECT(sub_group_ballot_exclusive_scan(thirds) == (lane + 2) / 3);
  EXPECT(sub_group_ballot_find_msb(thirds) == (lanes - 1) / 3 * 3);
  EXPECT(sub_group_ballot_bit_count(get_sub_group_gt_mask()) == lanes - 1 - lane);
  lines[get_global_id(0)] = failed;
}
