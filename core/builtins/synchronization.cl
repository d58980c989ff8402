// Barriers and fences.
#include "primitives.h"

SUPPLIED uint koine_item(void) {
  const uint row = (uint)get_local_id(2) * (uint)get_local_size(1) + (uint)get_local_id(1);
  return row * (uint)get_local_size(0) + (uint)get_local_id(0);
}

SUPPLIED uint koine_items(void) {
  return (uint)get_local_size(0) * (uint)get_local_size(1) * (uint)get_local_size(2);
}

STANDARD void barrier(cl_mem_fence_flags flags);

SUPPLIED void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                     memory_scope scope) {
  if (order == memory_order_relaxed) return;
  const bool is_only_local = (flags & ~CLK_LOCAL_MEM_FENCE) == 0;
  koine_fence(order == memory_order_seq_cst, is_only_local ? memory_scope_work_group : scope);
}

// Kernels written for 1.2 use this to publish results to other groups, which works on most drivers
// but not on NVIDIA's. So it reaches the whole device.
SUPPLIED void mem_fence(cl_mem_fence_flags flags) {
  atomic_work_item_fence(flags, memory_order_acq_rel, memory_scope_device);
}

SUPPLIED void read_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }
SUPPLIED void write_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }

/// What a barrier needs on either side for its accesses to be ordered beyond its own work-items.
SUPPLIED void koine_fence_beyond_group(cl_mem_fence_flags flags, memory_scope scope) {
  if (scope == memory_scope_device || scope == memory_scope_all_svm_devices)
    atomic_work_item_fence(flags, memory_order_acq_rel, scope);
}

SUPPLIED void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  koine_fence_beyond_group(flags, scope);
  barrier(flags);
  koine_fence_beyond_group(flags, scope);
}

SUPPLIED void sub_group_barrier(cl_mem_fence_flags flags) { koine_join_lanes(koine_members()); }

SUPPLIED void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  koine_fence_beyond_group(flags, scope);
  sub_group_barrier(flags);
  koine_fence_beyond_group(flags, scope);
}
