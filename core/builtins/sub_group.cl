// The sub-group functions that every work-item of the sub-group must reach.
#ifndef T
#include "operations.h"

// A target without access to warps has sub-groups of one work-item.
SUPPLIED uint koine_lane_count(void) { return 1; }
SUPPLIED ulong koine_active_lanes(void) { return 1; }
SUPPLIED ulong koine_vote(ulong lanes, int predicate) { return predicate != 0; }
SUPPLIED void koine_join_lanes(ulong lanes) {}
SUPPLIED uint koine_word_of(ulong lanes, uint x, uint lane) { return x; }

SUPPLIED uint koine_word_across(ulong lanes, uint x, uint bits) {
  return koine_word_of(lanes, x, get_sub_group_local_id() ^ bits);
}

SUPPLIED uint koine_word_below(ulong lanes, uint x, uint distance) {
  return koine_word_of(lanes, x, get_sub_group_local_id() - distance);
}

#define DEFINE_IN_TWO_WORDS(name)                              \
  SUPPLIED ulong name(ulong lanes, ulong x, uint which) {      \
    const uint low = name(lanes, (uint)x, which);              \
    return upsample(name(lanes, (uint)(x >> 32), which), low); \
  }
DEFINE_IN_TWO_WORDS(koine_word_of)
DEFINE_IN_TWO_WORDS(koine_word_across)
DEFINE_IN_TWO_WORDS(koine_word_below)

SUPPLIED uint get_max_sub_group_size(void) { return koine_lane_count(); }
SUPPLIED uint get_sub_group_id(void) { return koine_item() / koine_lane_count(); }
SUPPLIED uint get_sub_group_local_id(void) { return koine_item() % koine_lane_count(); }
/// For <koine/matrix.h>. The compiler sees from a call that the kernel needs full, real warps.
SUPPLIED uint koine_lane_in_full_warp(void) { return get_sub_group_local_id(); }
SUPPLIED uint get_num_sub_groups(void) { return (koine_items() - 1) / koine_lane_count() + 1; }

SUPPLIED uint get_enqueued_num_sub_groups(void) {
  const uint items =
      get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2);
  return (items - 1) / koine_lane_count() + 1;
}

SUPPLIED uint get_sub_group_size(void) {
  return min(koine_lane_count(), koine_items() - get_sub_group_id() * koine_lane_count());
}

SUPPLIED ulong koine_members(void) { return FIRST_LANES(get_sub_group_size()); }
SUPPLIED ulong koine_present(void) { return koine_active_lanes() & koine_members(); }

SUPPLIED int sub_group_any(int predicate) { return koine_vote(koine_members(), predicate) != 0; }
SUPPLIED int sub_group_all(int predicate) { return !sub_group_any(!predicate); }

#define DEFINE_COLLECTIVES(operation)                                                         \
  SUPPLIED T koine_scan_##operation(ulong lanes, T x) {                                       \
    _Pragma("unroll") for (uint distance = 1; distance < koine_lane_count(); distance *= 2) { \
      const T earlier = FROM_LANE(below, lanes, x, distance);                                 \
      if (get_sub_group_local_id() >= distance) x = COMBINE(operation, earlier, x);           \
    }                                                                                         \
    return x;                                                                                 \
  }                                                                                           \
                                                                                              \
  SUPPLIED T sub_group_scan_inclusive_##operation(T x) {                                      \
    return ALL_ARE_FULL ? koine_scan_##operation(EVERY_LANE, x)                               \
                        : koine_scan_##operation(koine_members(), x);                         \
  }                                                                                           \
                                                                                              \
  SUPPLIED T sub_group_scan_exclusive_##operation(T x) {                                      \
    const T through_here = sub_group_scan_inclusive_##operation(x);                           \
    const T before = ALL_ARE_FULL ? FROM_LANE(below, EVERY_LANE, through_here, 1)             \
                                  : FROM_LANE(below, koine_members(), through_here, 1);       \
    return get_sub_group_local_id() == 0 ? IDENTITY(operation) : before;                      \
  }                                                                                           \
                                                                                              \
  SUPPLIED T sub_group_reduce_##operation(T x) {                                              \
    if (!ALL_ARE_FULL)                                                                        \
      return sub_group_broadcast(koine_scan_##operation(koine_members(), x),                  \
                                 get_sub_group_size() - 1);                                   \
    _Pragma("unroll") for (uint bit = koine_lane_count() / 2; bit != 0; bit /= 2) {           \
      const T other = FROM_LANE(across, EVERY_LANE, x, bit);                                  \
      x = COMBINE(operation, x, other);                                                       \
    }                                                                                         \
    return x;                                                                                 \
  }

#define EACH "sub_group.cl"
#include "each/number.h"
#else

SUPPLIED T sub_group_broadcast(T x, uint lane) { return FROM_LANE(of, koine_members(), x, lane); }

SUPPLIED T sub_group_rotate(T x, int distance) {
  return sub_group_broadcast(x, (get_sub_group_local_id() + distance) % koine_lane_count());
}

SUPPLIED T sub_group_clustered_rotate(T x, int distance, uint cluster) {
  const uint lane = get_sub_group_local_id();
  return sub_group_broadcast(x, bitselect(lane, lane + distance, cluster - 1));
}

DEFINE_COLLECTIVES(add)
DEFINE_COLLECTIVES(min)
DEFINE_COLLECTIVES(max)

#endif
