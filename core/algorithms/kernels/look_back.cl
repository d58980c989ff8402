// One pass over all tiles: each publishes its own total, and later the total of all up to it. Every
// word holds the state that it belongs to, so relaxed atomics are enough. All are zero at first.
#if LOOKS_BACK

enum State { PENDING, OWN_TOTAL, RUNNING_TOTAL };

/// Tiles are handed out in this order, so those that a group waits for are running already.
ulong take_ticket(global atomic_ulong* counter, local ulong* ticket) {
  if (get_local_id(0) == 0) *ticket = atomic_fetch_add_explicit(counter, 1UL, memory_order_relaxed);
  barrier(CLK_LOCAL_MEM_FENCE);
  return *ticket;
}

/// Declares `tile`, the number of this group's, in a kernel that has `carries`.
#define TAKE_TILE local ulong ticket; const ulong tile = take_ticket(carries, &ticket)
#else
#define TAKE_TILE const ulong tile = get_group_id(0)
#endif
