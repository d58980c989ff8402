// Every C11 atomic operation on integers of `T`, in each form, on one work-item.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define ATOMIC JOIN(atomic_, T)

CHECKS {
  local ATOMIC near;
  const T high = (T)1 << (sizeof(T) * 8 - 2);
  const bool is_signed = (T)-1 < 0;

  // The address space is known only at run time.
  for (int i = zero; i < 2; ++i) {
    volatile ATOMIC *p = i == 0 ? (ATOMIC *)(global ATOMIC *)memory : (ATOMIC *)&near;
    atomic_init(p, 3);
    EXPECT(atomic_load(p) == 3 && atomic_fetch_add(p, high) == 3);
    EXPECT(atomic_fetch_sub_explicit(p, high - 9, memory_order_release) == high + 3);
    EXPECT(atomic_fetch_and_explicit(p, 10, memory_order_acquire, memory_scope_work_group) == 12);
    EXPECT(atomic_fetch_or_explicit(p, high + 9, memory_order_acq_rel, memory_scope_all_svm_devices) == 8);
    EXPECT(atomic_fetch_xor_explicit(p, high + 3, memory_order_relaxed, memory_scope_device) == high + 9);
    EXPECT(atomic_fetch_min(p, (T)-3) == 10 && atomic_exchange(p, 4) == (is_signed ? -3 : 10));
    EXPECT(atomic_fetch_max(p, (T)-3) == 4 && atomic_load_explicit(p, memory_order_acquire) == (is_signed ? 4 : -3));

    atomic_store_explicit(p, high, memory_order_release, memory_scope_device);
    T expected = 0;
    EXPECT(!atomic_compare_exchange_strong(p, &expected, 1) && expected == high);
    while (!atomic_compare_exchange_weak_explicit(p, &expected, 7, memory_order_acq_rel, memory_order_acquire)) {}
    EXPECT(expected == high && atomic_load_explicit(p, memory_order_relaxed, memory_scope_work_group) == 7);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
    atomic_store(p, 0);
  }

  global atomic_flag *flag = (global atomic_flag *)memory + 8;
  EXPECT(!atomic_flag_test_and_set(flag) && atomic_flag_test_and_set_explicit(flag, memory_order_acquire));
  atomic_flag_clear(flag);
  EXPECT(!atomic_flag_test_and_set_explicit(flag, memory_order_relaxed, memory_scope_device));
  DONE;
}
