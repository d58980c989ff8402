// The non-uniform sub-group functions, reached by every third work-item.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

CHECKS {
  const int lane = get_sub_group_local_id(), lanes = get_sub_group_size();
  const int first = lanes > 1;
  if (lane % 3 == first) {
    const int rank = lane / 3, count = (lanes - first + 2) / 3, last = first + 3 * (count - 1);
    EXPECT(!sub_group_elect() == (rank != 0));
    EXPECT(sub_group_ballot_bit_count(sub_group_ballot(1)) == count);
    EXPECT(sub_group_non_uniform_all(lane % 3 == first));
    EXPECT(!sub_group_non_uniform_any(lane % 3 != first));
    EXPECT(!sub_group_non_uniform_all_equal(lane) == (count > 1));
    EXPECT(sub_group_broadcast_first(lane + 0.5f) == first + 0.5f);
    EXPECT(sub_group_non_uniform_broadcast((long)lane << 32, last) == (long)last << 32);
    EXPECT(sub_group_non_uniform_reduce_add(rank) == count * (count - 1) / 2);
    EXPECT(sub_group_non_uniform_reduce_max((short)lane) == last);
    EXPECT(sub_group_non_uniform_scan_inclusive_mul(2.0f) == 2 << rank);
    EXPECT(sub_group_non_uniform_scan_exclusive_or(1u << rank) == (1u << rank) - 1);
    EXPECT(sub_group_non_uniform_scan_exclusive_and(~(1u << rank)) == ~0u << rank);
    EXPECT(sub_group_non_uniform_scan_inclusive_xor(1) == (rank + 1) % 2);
    EXPECT(!sub_group_non_uniform_reduce_logical_and(4 - 4 * rank) == (count > 1));
    EXPECT(!sub_group_non_uniform_scan_exclusive_logical_or(2) == (rank == 0));
    EXPECT(!sub_group_non_uniform_reduce_logical_xor(2) == (count % 2 == 0));
  }
  // A ballot's bits count up to the largest sub-group's size, in a short one too. Intel's compiler
  // aborts if the mask is the same for every lane.
  const uint4 full = (uint4)(UINT_MAX, UINT_MAX, UINT_MAX, ~lane);
  EXPECT(sub_group_ballot_bit_count(full) == get_max_sub_group_size());
  EXPECT(sub_group_ballot_find_msb(full) == get_max_sub_group_size() - 1);
#ifdef cl_khr_subgroup_clustered_reduce
  if (get_max_sub_group_size() >= 4) EXPECT(sub_group_clustered_reduce_min(lane, 4) == lane / 4 * 4);
#endif
#ifdef cl_khr_subgroup_rotate
  if (lanes == get_max_sub_group_size()) {
    EXPECT(sub_group_rotate(lane, 3) == (lane + 3) % lanes);
    if (lanes >= 4) EXPECT(sub_group_clustered_rotate(lane, 1, 4) == lane / 4 * 4 + (lane + 1) % 4);
  }
#endif
  DONE;
}
