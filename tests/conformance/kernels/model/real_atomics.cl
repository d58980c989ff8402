// Atomics on floating-point `T`, contended by one group, in global and local memory.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define ATOMIC JOIN(atomic_, T)
#define RELAXED(name, p, x) atomic_fetch_##name##_explicit(p, x, memory_order_relaxed)

CHECKS {
  local ATOMIC near[3];
  global ATOMIC *far = (global ATOMIC *)memory;
  const int item = get_local_id(0), items = get_local_size(0);
  if (item < 3) atomic_init(&near[item], 0);
  barrier(CLK_LOCAL_MEM_FENCE);

  const T x = item - (T)10.5f;
  atomic_fetch_add(&far[0], x);
  RELAXED(sub, &near[0], x);
  RELAXED(min, &far[1], x);
  RELAXED(min, &near[1], x);
  RELAXED(max, &far[2], x);
  RELAXED(max, &near[2], x);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  const T sum = items * (items - 22) * (T)0.5f;
  EXPECT(atomic_load(&far[0]) == sum && atomic_load(&near[0]) == -sum);
  EXPECT(atomic_load(&far[1]) == -10.5f && atomic_load(&near[1]) == -10.5f);
  EXPECT(atomic_load(&far[2]) == items - 11.5f && atomic_load(&near[2]) == items - 11.5f);

  // Compare-exchange compares bits.
  global ATOMIC *own = &far[3 + item];
  T expected = -0.0f;
  EXPECT(!atomic_compare_exchange_strong(own, &expected, 1) && !signbit(expected));
  EXPECT(atomic_exchange(own, NAN) == 0 && !atomic_compare_exchange_strong(own, &expected, 1));
  EXPECT(atomic_compare_exchange_strong(own, &expected, 2) && atomic_load(own) == 2);

  // Subnormal numbers are added as by `+`.
  const T tiny = as_float(3 + zero), small = 0x1p-120f;
  atomic_store(own, 0);
  RELAXED(add, own, tiny);
  RELAXED(add, own, 0);
  EXPECT(RELAXED(add, own, small) == tiny && RELAXED(sub, own, small) == tiny + small);
  EXPECT(atomic_load(own) == (tiny + small) - small);
  DONE;
}
