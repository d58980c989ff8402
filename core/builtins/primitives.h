// What atomics, fences and the group functions stand on.
#pragma once

#include "types.h"

/// This work-item's linear place in its group, and the group's real size.
SUPPLIED uint koine_item(void), koine_items(void);

/// The lanes of this sub-group, of which the last in a group may have fewer than the others.
SUPPLIED ulong koine_members(void);

/// Those members that are running this call together.
SUPPLIED ulong koine_present(void);

/// The set of the first `count` lanes, from 1 to 64.
#define FIRST_LANES(count) (ULONG_MAX >> (64 - (count)))

/// Whether the group has only full sub-groups. It is the same for a whole launch, and where it
/// holds the set of lanes is a constant, which spares NVIDIA's GPUs a check at every exchange.
#define ALL_ARE_FULL (koine_items() % koine_lane_count() == 0)
#define EVERY_LANE FIRST_LANES(koine_lane_count())

/// Adds to a counter of Koine's own, and gives its old value, on devices without 64-bit atomics
/// too.
SUPPLIED ulong koine_count(global ulong* counter, uint step);

// Every target defines the rest.

/// An acquire-release fence over all address spaces, sequentially consistent if asked.
SUPPLIED void koine_fence(bool is_sequential, memory_scope scope);

// Relaxed atomic operations, which give the old value.
#define DECLARE_ATOMIC_PRIMITIVES(Unsigned, Signed)                                             \
  SUPPLIED Unsigned koine_atomic_load(Unsigned*, memory_scope);                                 \
  SUPPLIED void koine_atomic_store(Unsigned*, Unsigned, memory_scope);                          \
  SUPPLIED Unsigned koine_atomic_exchange(Unsigned*, Unsigned, memory_scope);                   \
  SUPPLIED Unsigned koine_atomic_replace(Unsigned*, Unsigned expected, Unsigned, memory_scope); \
  SUPPLIED Unsigned koine_atomic_add(Unsigned*, Unsigned, memory_scope);                        \
  SUPPLIED Unsigned koine_atomic_and(Unsigned*, Unsigned, memory_scope);                        \
  SUPPLIED Unsigned koine_atomic_or(Unsigned*, Unsigned, memory_scope);                         \
  SUPPLIED Unsigned koine_atomic_xor(Unsigned*, Unsigned, memory_scope);                        \
  SUPPLIED Unsigned koine_atomic_min(Unsigned*, Unsigned, memory_scope);                        \
  SUPPLIED Unsigned koine_atomic_max(Unsigned*, Unsigned, memory_scope);                        \
  SUPPLIED Signed koine_atomic_min(Signed*, Signed, memory_scope);                              \
  SUPPLIED Signed koine_atomic_max(Signed*, Signed, memory_scope);
DECLARE_ATOMIC_PRIMITIVES(uint, int)
DECLARE_ATOMIC_PRIMITIVES(ulong, long)

/// The body of an atomic operation on `p` at `scope`. `updated` is an expression of the `old`
/// value. Storing what is there already would only contend. NVIDIA's lanes leave such a loop one by
/// one, so they are joined again for the sub-group functions that may follow.
#define RETRY_UNTIL_STORED(Value, Bits, updated)                                     \
  const ulong lanes = koine_active_lanes();                                          \
  Bits found = koine_atomic_load((Bits*)p, scope), seen;                             \
  do {                                                                               \
    const Value old = AS(Value, seen = found);                                       \
    const Bits wanted = AS(Bits, updated);                                           \
    if (wanted != seen) found = koine_atomic_replace((Bits*)p, seen, wanted, scope); \
  } while (found != seen);                                                           \
  koine_join_lanes(lanes);                                                           \
  return AS(Value, seen)

// A sub-group is a hardware warp, or one work-item where the target gives no access to warps. A set
// of lanes is a bit mask, and each lane in `lanes` makes the same call.

/// The lanes of a full sub-group: a power of two, at most 64.
SUPPLIED uint koine_lane_count(void);
/// The lanes that are running this call together.
SUPPLIED ulong koine_active_lanes(void);
/// Those of `lanes` for which `predicate` is not zero.
SUPPLIED ulong koine_vote(ulong lanes, int predicate);
/// A barrier for `lanes`, which orders their memory accesses.
SUPPLIED void koine_join_lanes(ulong lanes);
/// The `x` of another lane: `lane`, this lane ^ `bits`, or this lane - `distance`. If that lane is
/// not in `lanes` the value is unspecified.
SUPPLIED uint koine_word_of(ulong lanes, uint x, uint lane);
SUPPLIED uint koine_word_across(ulong lanes, uint x, uint bits);
SUPPLIED uint koine_word_below(ulong lanes, uint x, uint distance);
