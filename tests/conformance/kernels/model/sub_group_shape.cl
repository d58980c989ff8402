// Sub-groups divide a group, may diverge from each other, and have barriers and ballots.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define HAS(ballot, lane) (((lane) < 32 ? (ballot).x >> (lane) : (ballot).y >> ((lane) - 32)) & 1)

CHECKS {
  const uint lane = get_sub_group_local_id(), lanes = get_sub_group_size(), id = get_sub_group_id();
  const uint width = get_max_sub_group_size();
  const uint items = get_local_size(0) * get_local_size(1);
  const uint enqueued = get_enqueued_local_size(0) * get_enqueued_local_size(1);
  EXPECT(lane < lanes && lanes <= width && id < get_num_sub_groups());
  EXPECT(get_num_sub_groups() == (items + width - 1) / width);
  EXPECT(get_enqueued_num_sub_groups() == (enqueued + width - 1) / width);
  EXPECT(lanes == width || id == get_num_sub_groups() - 1);

  // Each sub-group makes a different number of rounds.
  local uint passed[256];
  uint token = lane;
  for (uint round = 0; round < id % 3; ++round) {
    passed[id * width + (lane + 1) % lanes] = token;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    token = passed[id * width + lane];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_sub_group);
  }
  EXPECT((token + id % 3) % lanes == lane);

  EXPECT(sub_group_all(2));
  EXPECT(!sub_group_all(lane != lanes - 1));
  EXPECT(sub_group_any(lane == lanes - 1 ? -2 : 0));
  EXPECT(!sub_group_any(zero));
  EXPECT(sub_group_scan_exclusive_min(1) == (lane == 0 ? INT_MAX : 1));
  EXPECT(sub_group_scan_exclusive_max(1.0f) == (lane == 0 ? -INFINITY : 1));

  const uint4 thirds = sub_group_ballot(lane % 3 == 0);
  EXPECT(HAS(thirds, lane) == (lane % 3 == 0) && thirds.z == 0);
  EXPECT(sub_group_ballot_bit_count(thirds) == (lanes + 2) / 3);
  EXPECT(sub_group_ballot_inclusive_scan(thirds) == lane / 3 + 1);
  EXPECT(sub_group_ballot_exclusive_scan(thirds) == (lane + 2) / 3);
  EXPECT(sub_group_ballot_find_lsb(thirds) == 0);
  EXPECT(sub_group_ballot_find_msb(thirds) == (lanes - 1) / 3 * 3);
  EXPECT(!sub_group_inverse_ballot(thirds) == (lane % 3 != 0));
  EXPECT(!sub_group_ballot_bit_extract(thirds, lanes - 1) == ((lanes - 1) % 3 != 0));
  for (uint other = 0; other < lanes; ++other) {
    EXPECT(HAS(get_sub_group_eq_mask(), other) == (other == lane));
    EXPECT(HAS(get_sub_group_lt_mask(), other) == (other < lane) && HAS(get_sub_group_le_mask(), other) == (other <= lane));
    EXPECT(HAS(get_sub_group_gt_mask(), other) == (other > lane) && HAS(get_sub_group_ge_mask(), other) == (other >= lane));
  }
  DONE;
}
