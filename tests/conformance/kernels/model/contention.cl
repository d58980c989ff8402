// Atomics between work-groups. No work-item waits without a bound, so any schedule ends.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

kernel void count(global atomic_uint *narrow, global ulong *wide, global uint *tickets) {
  tickets[get_global_id(0)] = atomic_fetch_add(&narrow[0], 1);
  atomic_inc((global uint *)&narrow[1]);
#ifdef cl_khr_int64_base_atomics
  atomic_fetch_add_explicit((global atomic_ulong *)wide, 0x100000001ul, memory_order_relaxed);
#endif
  if (get_local_id(0) % 16 != 0) return;
  uint seen = 0;
  while (!atomic_compare_exchange_weak(&narrow[2], &seen, seen + 16)) {}
}

/// A plain counter behind a lock; `entries` counts the same atomically.
kernel void lock(global atomic_flag *taken, global uint *guarded, global atomic_uint *entries) {
  if (get_local_id(0) != 0) return;
  for (int attempt = 0; attempt < 200; ++attempt) {
    if (atomic_flag_test_and_set_explicit(taken, memory_order_acquire)) continue;
    ++*guarded;
    atomic_flag_clear_explicit(taken, memory_order_release);
    atomic_fetch_add_explicit(entries, 1, memory_order_relaxed);
  }
}

/// Even groups publish plain data to the next group. `outcomes` counts fresh and stale receipts.
kernel void pass_message(global int *data, global atomic_int *ready, global atomic_int *outcomes) {
  const size_t slot = get_group_id(0) / 2 * get_local_size(0) + get_local_id(0);
  if (get_group_id(0) % 2 == 0) {
    data[2 * slot] = 1;
    atomic_store_explicit(&ready[slot], 1, memory_order_release);
    return;
  }
  // Reading its neighbour, which is 0, may bring the data's old value into this group's cache.
  for (int attempt = data[2 * slot + 1]; attempt < 100; ++attempt) {
    if (atomic_load_explicit(&ready[slot], memory_order_acquire) == 0) continue;
    atomic_fetch_add_explicit(&outcomes[data[2 * slot] != 1], 1, memory_order_relaxed);
    return;
  }
}

/// Two groups each raise a flag and read the other's. In any one order, at least one sees it.
kernel void store_then_load(global atomic_int *flags, global int *seen) {
  const size_t other = (get_group_id(0) ^ 1) * get_local_size(0) + get_local_id(0);
  atomic_store(&flags[get_global_id(0)], 1);
  seen[get_global_id(0)] = atomic_load(&flags[other]);
}
