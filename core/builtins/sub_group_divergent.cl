// The sub-group functions that only some of its work-items may reach: votes, ballots, shuffles, and
// the non-uniform and clustered arithmetic.
#ifndef T
#include "operations.h"

#define THIS_LANE (1ul << get_sub_group_local_id())
#define LANES_BEFORE (THIS_LANE - 1)
#define LANES_THROUGH (THIS_LANE | LANES_BEFORE)

SUPPLIED uint4 koine_as_ballot(ulong lanes) {
  return (uint4)((uint)lanes, (uint)(lanes >> 32), 0, 0);
}
/// A ballot's bits count up to the largest sub-group's size, in a short one too.
SUPPLIED ulong koine_as_lanes(uint4 ballot) { return upsample(ballot.y, ballot.x) & EVERY_LANE; }
SUPPLIED uint koine_first_lane(ulong lanes) { return ctz(lanes); }

SUPPLIED int sub_group_elect(void) { return (koine_present() & LANES_BEFORE) == 0; }
SUPPLIED int sub_group_non_uniform_any(int predicate) {
  return koine_vote(koine_present(), predicate) != 0;
}
SUPPLIED int sub_group_non_uniform_all(int predicate) {
  return !sub_group_non_uniform_any(!predicate);
}

SUPPLIED uint4 sub_group_ballot(int predicate) {
  return koine_as_ballot(koine_vote(koine_present(), predicate));
}
SUPPLIED int sub_group_inverse_ballot(uint4 ballot) {
  return (koine_as_lanes(ballot) & THIS_LANE) != 0;
}
SUPPLIED int sub_group_ballot_bit_extract(uint4 ballot, uint lane) {
  return upsample(ballot.y, ballot.x) >> lane & 1;
}
SUPPLIED uint sub_group_ballot_bit_count(uint4 ballot) { return popcount(koine_as_lanes(ballot)); }
SUPPLIED uint sub_group_ballot_inclusive_scan(uint4 ballot) {
  return popcount(koine_as_lanes(ballot) & LANES_THROUGH);
}
SUPPLIED uint sub_group_ballot_exclusive_scan(uint4 ballot) {
  return popcount(koine_as_lanes(ballot) & LANES_BEFORE);
}
SUPPLIED uint sub_group_ballot_find_lsb(uint4 ballot) {
  return koine_first_lane(koine_as_lanes(ballot));
}
SUPPLIED uint sub_group_ballot_find_msb(uint4 ballot) { return 63 - clz(koine_as_lanes(ballot)); }

SUPPLIED uint4 get_sub_group_eq_mask(void) { return koine_as_ballot(THIS_LANE); }
SUPPLIED uint4 get_sub_group_lt_mask(void) { return koine_as_ballot(LANES_BEFORE); }
SUPPLIED uint4 get_sub_group_le_mask(void) { return koine_as_ballot(LANES_THROUGH); }
SUPPLIED uint4 get_sub_group_ge_mask(void) {
  return koine_as_ballot(koine_members() & ~LANES_BEFORE);
}
SUPPLIED uint4 get_sub_group_gt_mask(void) {
  return koine_as_ballot(koine_members() & ~LANES_THROUGH);
}

/// The aligned run of `size` lanes that this one is in.
SUPPLIED ulong koine_cluster(uint size) {
  return FIRST_LANES(size) << (get_sub_group_local_id() & -size);
}

#define DEFINE_FOLDS(suffix, fold, operand)                                                  \
  SUPPLIED T sub_group_non_uniform_reduce_##suffix(T x) { return fold(operand, ULONG_MAX); } \
  SUPPLIED T sub_group_non_uniform_scan_inclusive_##suffix(T x) {                            \
    return fold(operand, LANES_THROUGH);                                                     \
  }                                                                                          \
  SUPPLIED T sub_group_non_uniform_scan_exclusive_##suffix(T x) {                            \
    return fold(operand, LANES_BEFORE);                                                      \
  }                                                                                          \
  SUPPLIED T sub_group_clustered_reduce_##suffix(T x, uint size) {                           \
    return fold(operand, koine_cluster(size));                                               \
  }

// The lanes that are present may be any set, so each is read in turn.
#define DEFINE_ARITHMETIC(operation)                                      \
  SUPPLIED T koine_fold_##operation(T x, ulong wanted) {                  \
    const ulong present = koine_present();                                \
    T result = IDENTITY(operation);                                       \
    for (ulong left = present; left != 0; left &= left - 1) {             \
      const uint lane = koine_first_lane(left);                           \
      const T other = FROM_LANE(of, present, x, lane);                    \
      if (wanted >> lane & 1) result = COMBINE(operation, result, other); \
    }                                                                     \
    return result;                                                        \
  }                                                                       \
  DEFINE_FOLDS(operation, koine_fold_##operation, x)

#define EACH "sub_group_divergent.cl"
#include "each/number.h"

/// The lanes among `wanted` that are present and whose predicate holds.
SUPPLIED ulong koine_ayes(int predicate, ulong wanted) {
  return koine_vote(koine_present(), predicate) & wanted;
}

#define T int
DEFINE_FOLDS(logical_and, 0 == koine_ayes, !x)
DEFINE_FOLDS(logical_or, 0 != koine_ayes, x)
#define IS_ODD(predicate, wanted) popcount(koine_ayes(predicate, wanted)) & 1
DEFINE_FOLDS(logical_xor, IS_ODD, x)

#else

SUPPLIED T sub_group_shuffle(T x, uint lane) { return FROM_LANE(of, koine_present(), x, lane); }
SUPPLIED T sub_group_shuffle_xor(T x, uint bits) {
  return FROM_LANE(across, koine_present(), x, bits);
}
SUPPLIED T sub_group_shuffle_up(T x, uint distance) {
  return FROM_LANE(below, koine_present(), x, distance);
}
SUPPLIED T sub_group_shuffle_down(T x, uint distance) {
  return sub_group_shuffle(x, get_sub_group_local_id() + distance);
}

SUPPLIED T sub_group_non_uniform_broadcast(T x, uint lane) { return sub_group_shuffle(x, lane); }
SUPPLIED T sub_group_broadcast_first(T x) {
  return sub_group_shuffle(x, koine_first_lane(koine_present()));
}
SUPPLIED int sub_group_non_uniform_all_equal(T x) {
  return sub_group_non_uniform_all(x == sub_group_broadcast_first(x));
}

DEFINE_ARITHMETIC(add)
DEFINE_ARITHMETIC(mul)
DEFINE_ARITHMETIC(min)
DEFINE_ARITHMETIC(max)
#if KIND != FLOATING
DEFINE_ARITHMETIC(and)
DEFINE_ARITHMETIC(or)
DEFINE_ARITHMETIC(xor)
#endif

#endif
