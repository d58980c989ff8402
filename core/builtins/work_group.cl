// The work-group collectives, for targets whose sub-groups are single work-items. Those are mostly
// CPUs, where one work-item combining all values in order is the fastest way. Targets with warps
// replace the reductions and scans (shared/warps.cl).
//
// Each call has two barriers. What is read after the second is written between them, unless
// by its only reader. So calls can follow each other
// with no third barrier.
#ifndef T
#include "operations.h"

SUPPLIED int work_group_any(int predicate) { return work_group_reduce_max((uint)(predicate != 0)); }
SUPPLIED int work_group_all(int predicate) { return !work_group_any(!predicate); }

// Slots are always accessed as ulong, since a driver may assume that other types do not alias.
#define TO_SLOT(x) ((ulong)AS(U, x))
#define FROM_SLOT(slot) AS(T, (U)(slot))

#define DEFINE_COLLECTIVES(operation)                                                             \
  /* Leaves in each work-item's slot the values before it, combined, and the total after them. */ \
  SUPPLIED void koine_scan_slots_##operation(T x) {                                               \
    local ulong* slots = koine_item_scratch();                                                    \
    slots[koine_item()] = TO_SLOT(x);                                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                 \
    if (koine_item() == 0) {                                                                      \
      T total = FROM_SLOT(slots[0]);                                                              \
      slots[0] = TO_SLOT(IDENTITY(operation));                                                    \
      for (uint i = 1; i < koine_items(); ++i) {                                                  \
        const T next = FROM_SLOT(slots[i]);                                                       \
        slots[i] = TO_SLOT(total);                                                                \
        total = COMBINE(operation, total, next);                                                  \
      }                                                                                           \
      slots[koine_items()] = TO_SLOT(total);                                                      \
    }                                                                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                 \
  }                                                                                               \
                                                                                                  \
  SUPPLIED T work_group_reduce_##operation(T x) {                                                 \
    koine_scan_slots_##operation(x);                                                              \
    return FROM_SLOT(koine_item_scratch()[koine_items()]);                                        \
  }                                                                                               \
                                                                                                  \
  SUPPLIED T work_group_scan_exclusive_##operation(T x) {                                         \
    koine_scan_slots_##operation(x);                                                              \
    return FROM_SLOT(koine_item_scratch()[koine_item()]);                                         \
  }                                                                                               \
                                                                                                  \
  SUPPLIED T work_group_scan_inclusive_##operation(T x) {                                         \
    const T before = work_group_scan_exclusive_##operation(x);                                    \
    return koine_item() == 0 ? x : COMBINE(operation, before, x);                                 \
  }

#define EACH "work_group.cl"
#include "each/collective.h"
#else

SUPPLIED T work_group_broadcast(T x, size_t id) {
  local ulong* slot = koine_group_scratch();
  barrier(CLK_LOCAL_MEM_FENCE);
  if (koine_item() == id) *slot = TO_SLOT(x);
  barrier(CLK_LOCAL_MEM_FENCE);
  return FROM_SLOT(*slot);
}

SUPPLIED T work_group_broadcast(T x, size_t id_x, size_t id_y) {
  return work_group_broadcast(x, id_y * get_local_size(0) + id_x);
}

SUPPLIED T work_group_broadcast(T x, size_t id_x, size_t id_y, size_t id_z) {
  return work_group_broadcast(x, id_x, id_z * get_local_size(1) + id_y);
}

DEFINE_COLLECTIVES(add)
DEFINE_COLLECTIVES(min)
DEFINE_COLLECTIVES(max)

#endif
