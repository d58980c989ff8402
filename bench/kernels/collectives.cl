// As in collectives.cu, the size of a group is known when the kernel is compiled.
#define KERNEL kernel __attribute__((reqd_work_group_size(256, 1, 1))) void

KERNEL histogram(global const uint* words, global atomic_uint* bins) {
  local atomic_uint own[256];
  const uint item = get_local_id(0);
  atomic_init(&own[item], 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = 0; i < 16; ++i) {
    const uint word = words[get_group_id(0) * 4096 + i * 256 + item];
    for (uint shift = 0; shift < 32; shift += 8)
      atomic_fetch_add_explicit(&own[word >> shift & 255], 1, memory_order_relaxed);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint count = atomic_load_explicit(&own[item], memory_order_relaxed);
  atomic_fetch_add_explicit(&bins[item], count, memory_order_relaxed);
}

#define DEFINE_KERNELS(T) \
  KERNEL sub_group_sum_##T(global const T* in, global T* out) { \
    const T sum = sub_group_reduce_add(in[get_global_id(0)]); \
    if (get_sub_group_local_id() == 0) out[get_global_id(0) / get_max_sub_group_size()] = sum; \
  } \
  KERNEL group_sum_##T(global const T* in, global T* out) { \
    const T sum = work_group_reduce_add(in[get_global_id(0)]); \
    if (get_local_id(0) == 0) out[get_group_id(0)] = sum; \
  } \
  KERNEL inclusive_scan_##T(global const T* in, global T* out) { \
    out[get_global_id(0)] = work_group_scan_inclusive_add(in[get_global_id(0)]); \
  } \
  KERNEL exclusive_scan_##T(global const T* in, global T* out) { \
    out[get_global_id(0)] = work_group_scan_exclusive_add(in[get_global_id(0)]); \
  }
DEFINE_KERNELS(int)
DEFINE_KERNELS(float)
