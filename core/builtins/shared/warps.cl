// Work-group reductions and scans for targets with warps: each sub-group combines its own values,
// and the first combines their totals, of which there are never more than it has lanes. The rule
// about barriers in work_group.cl holds here too.
#ifndef T
#include "operations.h"

// The first slot is what `work_group_broadcast` uses.
#define RESULTS ((local T*)koine_group_scratch())
#define TOTALS ((local T*)(koine_group_scratch() + 64))

#define FEW 8

#define DEFINE_COLLECTIVES(operation)                                                           \
  /* For the first sub-group: one sub-group's total in each lane. */                            \
  SUPPLIED T koine_total_##operation(local T* totals) {                                         \
    return koine_item() < get_num_sub_groups() ? totals[koine_item()] : IDENTITY(operation);    \
  }                                                                                             \
                                                                                                \
  /* Every work-item combines the totals itself, which costs only those that use the result. */ \
  SUPPLIED T koine_reduce_few_##operation(T x) {                                                \
    barrier(CLK_LOCAL_MEM_FENCE);                                                               \
    const T total = sub_group_reduce_##operation(x);                                            \
    if (get_sub_group_local_id() == 0) RESULTS[get_sub_group_id()] = total;                     \
    barrier(CLK_LOCAL_MEM_FENCE);                                                               \
    T result = RESULTS[0];                                                                      \
    _Pragma("unroll") for (uint i = 1; i < FEW; ++i) {                                          \
      if (i < get_num_sub_groups()) result = COMBINE(operation, result, RESULTS[i]);            \
    }                                                                                           \
    return result;                                                                              \
  }                                                                                             \
                                                                                                \
  SUPPLIED T work_group_reduce_##operation(T x) {                                               \
    if (get_num_sub_groups() <= FEW) return koine_reduce_few_##operation(x);                    \
    const T total = sub_group_reduce_##operation(x);                                            \
    if (get_sub_group_local_id() == 0) TOTALS[get_sub_group_id()] = total;                      \
    barrier(CLK_LOCAL_MEM_FENCE);                                                               \
    if (get_sub_group_id() == 0) {                                                              \
      const T result = sub_group_reduce_##operation(koine_total_##operation(TOTALS));           \
      if (koine_item() == 0) RESULTS[0] = result;                                               \
    }                                                                                           \
    barrier(CLK_LOCAL_MEM_FENCE);                                                               \
    return RESULTS[0];                                                                          \
  }                                                                                             \
                                                                                                \
  /* The values of all earlier sub-groups, combined; `scanned` is this one's inclusive scan. */ \
  SUPPLIED T koine_earlier_##operation(T scanned) {                                             \
    if (get_sub_group_local_id() == get_sub_group_size() - 1)                                   \
      TOTALS[get_sub_group_id()] = scanned;                                                     \
    barrier(CLK_LOCAL_MEM_FENCE);                                                               \
    if (get_sub_group_id() == 0)                                                                \
      RESULTS[koine_item()] =                                                                   \
          sub_group_scan_exclusive_##operation(koine_total_##operation(TOTALS));                \
    barrier(CLK_LOCAL_MEM_FENCE);                                                               \
    return RESULTS[get_sub_group_id()];                                                         \
  }                                                                                             \
                                                                                                \
  SUPPLIED T work_group_scan_inclusive_##operation(T x) {                                       \
    const T scanned = sub_group_scan_inclusive_##operation(x);                                  \
    const T earlier = koine_earlier_##operation(scanned);                                       \
    return COMBINE(operation, earlier, scanned);                                                \
  }                                                                                             \
                                                                                                \
  SUPPLIED T work_group_scan_exclusive_##operation(T x) {                                       \
    const T scanned = sub_group_scan_inclusive_##operation(x);                                  \
    const T before = FROM_LANE(below, koine_members(), scanned, 1);                             \
    const T earlier = koine_earlier_##operation(scanned);                                       \
    return get_sub_group_local_id() == 0 ? earlier : COMBINE(operation, earlier, before);       \
  }

#define EACH "shared/warps.cl"
#include "each/collective.h"
#else

DEFINE_COLLECTIVES(add)
DEFINE_COLLECTIVES(min)
DEFINE_COLLECTIVES(max)

#endif
