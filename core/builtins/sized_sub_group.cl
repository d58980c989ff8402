// The sub-group functions for a kernel that requires another size than the target's. Each has that
// size as a last operand, and the compiler has made sure that the whole group reaches it.
//
// Values pass through a slot for each work-item. A call ends with a barrier, so the next may write
// at once. Sums are taken in the order of sub_group.cl, and so round as they do in a real warp.
#ifndef T
#include "operations.h"

#define SIZED(name) koine_sized_##name
#define LANE (koine_item() % size)
#define LANE_BIT (1ul << LANE)
#define MEMBERS SIZED(get_sub_group_size)(size)
#define SLOTS (koine_item_scratch() + (koine_item() - LANE))
#define TO_SLOT(x) ((ulong)AS(U, x))
#define FROM_SLOT(slot) AS(T, (U)(slot))

SUPPLIED uint4 koine_as_ballot(ulong lanes);

SUPPLIED uint SIZED(get_max_sub_group_size)(uint size) { return size; }
SUPPLIED uint SIZED(get_sub_group_id)(uint size) { return koine_item() / size; }
SUPPLIED uint SIZED(get_sub_group_local_id)(uint size) { return LANE; }
SUPPLIED uint SIZED(get_num_sub_groups)(uint size) { return (koine_items() - 1) / size + 1; }
SUPPLIED uint SIZED(get_sub_group_size)(uint size) {
  return min(size, koine_items() - (koine_item() - LANE));
}
SUPPLIED uint SIZED(get_enqueued_num_sub_groups)(uint size) {
  return (get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2) -
          1) /
             size +
         1;
}

SUPPLIED void SIZED(sub_group_barrier)(cl_mem_fence_flags flags, uint size) { barrier(flags); }
SUPPLIED void SIZED(sub_group_barrier)(cl_mem_fence_flags flags, memory_scope scope, uint size) {
  work_group_barrier(flags, scope);
}

SUPPLIED void koine_publish(ulong x) {
  koine_item_scratch()[koine_item()] = x;
  barrier(CLK_LOCAL_MEM_FENCE);
}

/// Ends an exchange. For a lane that is not there, it gives this lane's own slot.
SUPPLIED ulong koine_collect(uint lane, uint size) {
  const ulong found = SLOTS[lane % size < MEMBERS ? lane % size : LANE];
  barrier(CLK_LOCAL_MEM_FENCE);
  return found;
}

SUPPLIED ulong SIZED(vote)(int predicate, uint size) {
  koine_publish(predicate != 0);
  ulong ayes = 0;
  for (uint lane = 0; lane < MEMBERS; ++lane) ayes |= SLOTS[lane] << lane;
  barrier(CLK_LOCAL_MEM_FENCE);
  return ayes;
}

#define DEFINE_VOTES(prefix)                                  \
  SUPPLIED int SIZED(prefix##any)(int predicate, uint size) { \
    return SIZED(vote)(predicate, size) != 0;                 \
  }                                                           \
  SUPPLIED int SIZED(prefix##all)(int predicate, uint size) { \
    return SIZED(vote)(!predicate, size) == 0;                \
  }
DEFINE_VOTES(sub_group_)
DEFINE_VOTES(sub_group_non_uniform_)
SUPPLIED int SIZED(sub_group_elect)(uint size) { return LANE == 0; }

#define BEFORE (LANE_BIT - 1)
#define THROUGH (BEFORE | LANE_BIT)
#define CLUSTER (FIRST_LANES(cluster) << (LANE & -cluster))
#define BALLOT (upsample(ballot.y, ballot.x) & FIRST_LANES(size))

SUPPLIED uint4 SIZED(sub_group_ballot)(int predicate, uint size) {
  return koine_as_ballot(SIZED(vote)(predicate, size));
}
SUPPLIED int SIZED(sub_group_inverse_ballot)(uint4 ballot, uint size) { return BALLOT >> LANE & 1; }
SUPPLIED int SIZED(sub_group_ballot_bit_extract)(uint4 ballot, uint lane, uint size) {
  return BALLOT >> lane & 1;
}
SUPPLIED uint SIZED(sub_group_ballot_bit_count)(uint4 ballot, uint size) {
  return popcount(BALLOT);
}
SUPPLIED uint SIZED(sub_group_ballot_inclusive_scan)(uint4 ballot, uint size) {
  return popcount(BALLOT & THROUGH);
}
SUPPLIED uint SIZED(sub_group_ballot_exclusive_scan)(uint4 ballot, uint size) {
  return popcount(BALLOT & BEFORE);
}
SUPPLIED uint SIZED(sub_group_ballot_find_lsb)(uint4 ballot, uint size) { return ctz(BALLOT); }
SUPPLIED uint SIZED(sub_group_ballot_find_msb)(uint4 ballot, uint size) { return 63 - clz(BALLOT); }

#define DEFINE_MASK(relation, lanes)                                 \
  SUPPLIED uint4 SIZED(get_sub_group_##relation##_mask)(uint size) { \
    return koine_as_ballot(FIRST_LANES(MEMBERS) & (lanes));          \
  }
DEFINE_MASK(eq, LANE_BIT)
DEFINE_MASK(lt, BEFORE)
DEFINE_MASK(le, THROUGH)
DEFINE_MASK(ge, ~BEFORE)
DEFINE_MASK(gt, ~THROUGH)

/// `koine_sized_fold_NAME` combines the values of a set of lanes.
#define DEFINE_FOLDS(name)                                                            \
  SUPPLIED T SIZED(sub_group_non_uniform_reduce_##name)(T x, uint size) {             \
    return SIZED(fold_##name)(x, ULONG_MAX, size);                                    \
  }                                                                                   \
  SUPPLIED T SIZED(sub_group_non_uniform_scan_inclusive_##name)(T x, uint size) {     \
    return SIZED(fold_##name)(x, THROUGH, size);                                      \
  }                                                                                   \
  SUPPLIED T SIZED(sub_group_non_uniform_scan_exclusive_##name)(T x, uint size) {     \
    return SIZED(fold_##name)(x, BEFORE, size);                                       \
  }                                                                                   \
  SUPPLIED T SIZED(sub_group_clustered_reduce_##name)(T x, uint cluster, uint size) { \
    return SIZED(fold_##name)(x, CLUSTER, size);                                      \
  }

#define DEFINE_ARITHMETIC(operation)                                      \
  SUPPLIED T SIZED(fold_##operation)(T x, ulong wanted, uint size) {      \
    koine_publish(TO_SLOT(x));                                            \
    T folded = IDENTITY(operation);                                       \
    for (uint lane = 0; lane < MEMBERS; ++lane) {                         \
      const T other = FROM_SLOT(SLOTS[lane]);                             \
      if (wanted >> lane & 1) folded = COMBINE(operation, folded, other); \
    }                                                                     \
    barrier(CLK_LOCAL_MEM_FENCE);                                         \
    return folded;                                                        \
  }                                                                       \
  DEFINE_FOLDS(operation)

#define DEFINE_COLLECTIVES(operation)                                                        \
  /* Leaves an inclusive scan in the slots; for a reduction, only the last is right. */      \
  SUPPLIED void SIZED(combine_##operation)(T x, bool is_reduction, uint size) {              \
    koine_publish(TO_SLOT(x));                                                               \
    const bool halves = is_reduction && koine_items() % size == 0;                           \
    const uint members = LANE == 0 ? MEMBERS : 0;                                            \
    local ulong* slots = SLOTS;                                                              \
    for (uint step = 1; step < members; step *= 2) {                                         \
      const uint distance = halves ? size / 2 / step : step;                                 \
      for (uint lane = members - 1; lane >= (halves ? size - distance : distance); --lane) { \
        const T earlier = FROM_SLOT(slots[lane - distance]), later = FROM_SLOT(slots[lane]); \
        slots[lane] = TO_SLOT(COMBINE(operation, earlier, later));                           \
      }                                                                                      \
    }                                                                                        \
    barrier(CLK_LOCAL_MEM_FENCE);                                                            \
  }                                                                                          \
                                                                                             \
  SUPPLIED T SIZED(sub_group_reduce_##operation)(T x, uint size) {                           \
    SIZED(combine_##operation)(x, true, size);                                               \
    return FROM_SLOT(koine_collect(MEMBERS - 1, size));                                      \
  }                                                                                          \
                                                                                             \
  SUPPLIED T SIZED(sub_group_scan_inclusive_##operation)(T x, uint size) {                   \
    SIZED(combine_##operation)(x, false, size);                                              \
    return FROM_SLOT(koine_collect(LANE, size));                                             \
  }                                                                                          \
                                                                                             \
  SUPPLIED T SIZED(sub_group_scan_exclusive_##operation)(T x, uint size) {                   \
    SIZED(combine_##operation)(x, false, size);                                              \
    const T before = FROM_SLOT(koine_collect(LANE - 1, size));                               \
    return LANE == 0 ? IDENTITY(operation) : before;                                         \
  }

#define DEFINE_SHUFFLE(name, Operand, source)                           \
  SUPPLIED T SIZED(sub_group_##name)(T x, Operand operand, uint size) { \
    return SIZED(sub_group_shuffle)(x, (uint)(source), size);           \
  }

#define EACH "sized_sub_group.cl"
#include "each/number.h"

#define T int
#define DEFINE_LOGICAL(name, counted, test)                                 \
  SUPPLIED int SIZED(fold_logical_##name)(int x, ulong wanted, uint size) { \
    return popcount(SIZED(vote)(counted, size) & wanted) test;              \
  }                                                                         \
  DEFINE_FOLDS(logical_##name)
DEFINE_LOGICAL(and, !x, == 0)
DEFINE_LOGICAL(or, x, != 0)
DEFINE_LOGICAL(xor, x, % 2)

#else

SUPPLIED T SIZED(sub_group_shuffle)(T x, uint lane, uint size) {
  koine_publish(TO_SLOT(x));
  return FROM_SLOT(koine_collect(lane, size));
}

DEFINE_SHUFFLE(broadcast, uint, operand)
DEFINE_SHUFFLE(non_uniform_broadcast, uint, operand)
DEFINE_SHUFFLE(shuffle_xor, uint, LANE ^ operand)
DEFINE_SHUFFLE(shuffle_up, uint, operand <= LANE ? LANE - operand : LANE)
DEFINE_SHUFFLE(shuffle_down, uint, LANE + operand)
DEFINE_SHUFFLE(rotate, int, LANE + operand)

SUPPLIED T SIZED(sub_group_clustered_rotate)(T x, int distance, uint cluster, uint size) {
  return SIZED(sub_group_shuffle)(x, bitselect(LANE, LANE + distance, cluster - 1), size);
}
SUPPLIED T SIZED(sub_group_broadcast_first)(T x, uint size) {
  return SIZED(sub_group_shuffle)(x, 0u, size);
}
SUPPLIED int SIZED(sub_group_non_uniform_all_equal)(T x, uint size) {
  return SIZED(sub_group_all)(x == SIZED(sub_group_broadcast_first)(x, size), size);
}

DEFINE_COLLECTIVES(add)
DEFINE_COLLECTIVES(min)
DEFINE_COLLECTIVES(max)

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
