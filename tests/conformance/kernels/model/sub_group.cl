// The sub-group functions on `T` that all of a sub-group reaches. Nothing assumes a width.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define SCALE (sizeof(T) == 8 ? (T)0x100000001 : (T)1)
#define VALUE(lane) (T)((T)((int)((lane) * 7 + get_sub_group_id()) % 11 - 5) * SCALE)

CHECKS {
  const uint lane = get_sub_group_local_id(), lanes = get_sub_group_size();
  const T x = VALUE(lane);

  T sum = 0, least = VALUE(0), most = VALUE(0), sum_before, least_before, most_before;
  for (uint i = 0; i < lanes; ++i) {
    if (i == lane) sum_before = sum, least_before = least, most_before = most;
    sum += VALUE(i);
    least = min(least, VALUE(i));
    most = max(most, VALUE(i));
  }

  EXPECT(sub_group_reduce_add(x) == sum);
  EXPECT(sub_group_reduce_min(x) == least);
  EXPECT(sub_group_reduce_max(x) == most);
  EXPECT(sub_group_scan_exclusive_add(x) == sum_before);
  EXPECT(sub_group_scan_exclusive_min(x) == least_before || lane == 0);
  EXPECT(sub_group_scan_exclusive_max(x) == most_before || lane == 0);
  EXPECT(sub_group_scan_inclusive_add(x) == (T)(sum_before + x));
  EXPECT(sub_group_scan_inclusive_min(x) == min(least_before, x));
  EXPECT(sub_group_scan_inclusive_max(x) == max(most_before, x));
  EXPECT(sub_group_broadcast(x, lanes - 1) == VALUE(lanes - 1));

  EXPECT(sub_group_shuffle(x, lanes - 1 - lane) == VALUE(lanes - 1 - lane));
  EXPECT(sub_group_shuffle_xor(x, 1) == VALUE(lane ^ 1) || (lane ^ 1) >= lanes);
  EXPECT(sub_group_shuffle_up(x, 2) == VALUE(lane - 2) || lane < 2);
  EXPECT(sub_group_shuffle_down(x, 3) == VALUE(lane + 3) || lane + 3 >= lanes);
  DONE;
}
