// Pipes. The runtime orders the launches that share a pipe, and each only reads it or only writes
// it. So one counter moves, against a limit that stands still, and a commit has nothing to do.
#include "module/pipe.hpp"
#include "primitives.h"

enum {
  CAPACITY_WORD = WORD_OF(PipeHeader, capacity),
  READ_WORD = WORD_OF(PipeHeader, ever_read),
  WRITTEN_WORD = WORD_OF(PipeHeader, ever_written),
};
#define CAPACITY(pipe) (pipe)[CAPACITY_WORD]
#define EVER_READ(pipe) (pipe)[READ_WORD]
#define EVER_WRITTEN(pipe) (pipe)[WRITTEN_WORD]

/// No slot, and no reservation. A reservation holds its length above its first slot.
#define NONE ULONG_MAX

/// Takes `count` numbers below `limit` from `counter`, all or none; gives the first.
SUPPLIED ulong koine_take(global ulong* counter, ulong limit, uint count) {
  const ulong first = atom_add(counter, (ulong)count);
  if (first + count <= limit) return first;
  // At most one taker lies across the limit, and all after it fail, so it can give its part back.
  atom_min(counter, min(first, limit));
  return NONE;
}

#define DEFINE_DIRECTION(direction, COUNTER, limit)                                              \
  SUPPLIED ulong koine_##direction##_pipe(global ulong* p) {                                     \
    const ulong number = koine_take(&COUNTER(p), limit, 1u);                                     \
    return number == NONE ? NONE : number % CAPACITY(p);                                         \
  }                                                                                              \
                                                                                                 \
  SUPPLIED ulong koine_reserve_##direction##_pipe(global ulong* p, uint count) {                 \
    /* While a reservation that cannot fit holds the counter, smaller ones fail with it. */      \
    if (koine_atomic_load(&COUNTER(p), memory_scope_device) + count > limit) return NONE;        \
    const ulong first = koine_take(&COUNTER(p), limit, count);                                   \
    return first == NONE ? NONE : upsample(count, (uint)(first % CAPACITY(p)));                  \
  }                                                                                              \
                                                                                                 \
  SUPPLIED ulong koine_##direction##_pipe(global ulong* p, ulong reservation, uint index) {      \
    if (reservation == NONE || index >= reservation >> 32) return NONE;                          \
    const ulong slot = (ulong)(uint)reservation + index;                                         \
    return slot < CAPACITY(p) ? slot : slot - CAPACITY(p);                                       \
  }                                                                                              \
                                                                                                 \
  SUPPLIED ulong koine_sub_group_reserve_##direction##_pipe(global ulong* p, uint count) {       \
    const bool is_first = get_sub_group_local_id() == 0;                                         \
    return sub_group_broadcast(is_first ? koine_reserve_##direction##_pipe(p, count) : 0, 0u);   \
  }                                                                                              \
                                                                                                 \
  SUPPLIED ulong koine_work_group_reserve_##direction##_pipe(global ulong* p, uint count) {      \
    const bool is_first = koine_item() == 0;                                                     \
    return work_group_broadcast(is_first ? koine_reserve_##direction##_pipe(p, count) : 0, 0ul); \
  }                                                                                              \
                                                                                                 \
  SUPPLIED void koine_commit_##direction##_pipe(global ulong* p, ulong reservation) {}           \
  SUPPLIED void koine_sub_group_commit_##direction##_pipe(global ulong* p, ulong reservation) {} \
  SUPPLIED void koine_work_group_commit_##direction##_pipe(global ulong* p, ulong reservation) {}
DEFINE_DIRECTION(read, EVER_READ, EVER_WRITTEN(p))
DEFINE_DIRECTION(write, EVER_WRITTEN, EVER_READ(p) + CAPACITY(p))

SUPPLIED bool is_valid_reserve_id(ulong reservation) { return reservation != NONE; }
SUPPLIED uint koine_get_pipe_max_packets(global ulong* p) { return CAPACITY(p); }

// A counter passes its limit for a moment when a taker fails.
SUPPLIED uint koine_get_pipe_num_packets(global ulong* p) {
  const ulong written = koine_atomic_load(&EVER_WRITTEN(p), memory_scope_device);
  const ulong read = koine_atomic_load(&EVER_READ(p), memory_scope_device);
  return min(sub_sat(written, read), CAPACITY(p));
}
