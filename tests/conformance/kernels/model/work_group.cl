// The work-group collectives on `T`. Each work-item works out what it should get by itself.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// Small enough for every sum to be exact, and with both halves of a 64-bit type in use.
#define SCALE (sizeof(T) == 8 ? (T)0x100000001 : (T)1)
#define VALUE(i) ((T)((int)((i) * 7 + get_group_id(0)) % 11 - 5) * SCALE)
#define IS_REAL ((T)0.5f != 0)
#define HIGHEST (IS_REAL ? (T)INFINITY : (T)(ULONG_MAX >> (64 - 8 * sizeof(T) + ((T)-1 < 0))))
#define LOWEST ((T)-1 < 0 ? (T)(-HIGHEST - 1) : (T)0)

CHECKS {
  const int item = get_local_linear_id();
  const int width = get_local_size(0), height = get_local_size(1), depth = get_local_size(2);
  const int items = width * height * depth;
  const T x = VALUE(item);

  T sum = 0, least = HIGHEST, most = LOWEST, sum_before, least_before, most_before;
  for (int i = 0; i < items; ++i) {
    if (i == item) sum_before = sum, least_before = least, most_before = most;
    sum += VALUE(i);
    least = min(least, (T)VALUE(i));
    most = max(most, (T)VALUE(i));
  }

  EXPECT(work_group_reduce_add(x) == sum);
  EXPECT(work_group_reduce_min(x) == least);
  EXPECT(work_group_reduce_max(x) == most);
  EXPECT(work_group_scan_exclusive_add(x) == sum_before);
  EXPECT(work_group_scan_exclusive_min(x) == least_before);
  EXPECT(work_group_scan_exclusive_max(x) == most_before);
  EXPECT(work_group_scan_inclusive_add(x) == (T)(sum_before + x));
  EXPECT(work_group_scan_inclusive_min(x) == min(least_before, x));
  EXPECT(work_group_scan_inclusive_max(x) == max(most_before, x));
  EXPECT(work_group_broadcast(x, width - 1, height - 1, depth - 1) == VALUE(items - 1));
  EXPECT(!work_group_all(item != items - 1));
  EXPECT(work_group_any(item == items - 1 ? -4 : 0));
  DONE;
}
