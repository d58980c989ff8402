// C11 atomics. Each is a relaxed operation with the fences that its order needs around it, which
// every target can give: a release or sequential fence before, an acquire fence after.
#ifndef T
#include "primitives.h"

/// Only the work-group can take part in an operation on local memory.
#define REACH(p, scope) (IS_LOCAL(p) ? memory_scope_work_group : scope)

SUPPLIED void koine_fence_before(memory_order order, memory_scope scope) {
  if (order != memory_order_relaxed && order != memory_order_acquire)
    koine_fence(order == memory_order_seq_cst, scope);
}

SUPPLIED void koine_fence_after(memory_order order, memory_scope scope) {
  if (order != memory_order_relaxed && order != memory_order_release) koine_fence(false, scope);
}

/// The forms of `name` without a scope, and without an order either.
#define DEFINE_DEFAULTS(Result, name, parameters, ...)                              \
  SUPPLIED Result name##_explicit(UNWRAP parameters, memory_order order) {          \
    return name##_explicit(__VA_ARGS__, order, memory_scope_device);                \
  }                                                                                 \
  SUPPLIED Result name parameters {                                                 \
    return name##_explicit(__VA_ARGS__, memory_order_seq_cst, memory_scope_device); \
  }
#define UNWRAP(...) __VA_ARGS__

#define DEFINE_UPDATE(name, Operand, relaxed)                                                    \
  SUPPLIED T name##_explicit(volatile T* p, Operand x, memory_order order, memory_scope scope) { \
    koine_fence_before(order, REACH(p, scope));                                                  \
    const T old = AS(T, relaxed);                                                                \
    koine_fence_after(order, REACH(p, scope));                                                   \
    return old;                                                                                  \
  }                                                                                              \
  DEFINE_DEFAULTS(T, name, (volatile T * p, Operand x), p, x)

#define DEFINE_COMPARE_EXCHANGE(name)                                                         \
  SUPPLIED bool name##_explicit(volatile T* p, T* expected, T x, memory_order success,        \
                                memory_order failure, memory_scope scope) {                   \
    const U hoped = AS(U, *expected);                                                         \
    koine_fence_before(failure == memory_order_seq_cst ? failure : success, REACH(p, scope)); \
    const U found = koine_atomic_replace((U*)p, hoped, AS(U, x), scope);                      \
    koine_fence_after(found == hoped ? success : failure, REACH(p, scope));                   \
    if (found != hoped) *expected = AS(T, found);                                             \
    return found == hoped;                                                                    \
  }                                                                                           \
  SUPPLIED bool name##_explicit(volatile T* p, T* expected, T x, memory_order success,        \
                                memory_order failure) {                                       \
    return name##_explicit(p, expected, x, success, failure, memory_scope_device);            \
  }                                                                                           \
  SUPPLIED bool name(volatile T* p, T* expected, T x) {                                       \
    return name##_explicit(p, expected, x, memory_order_seq_cst, memory_order_seq_cst);       \
  }

/// A floating-point primitive for targets that have no instruction for it.
#define DEFINE_BY_RETRYING(name, updated) \
  SUPPLIED T name(T* p, T x, memory_scope scope) { RETRY_UNTIL_STORED(T, U, updated); }

#define EACH "atomics.cl"
#include "each/real.h"
#include "each/word.h"

// `atomic_uintptr_t` moves by `ptrdiff_t`.
#define T ulong
DEFINE_UPDATE(atomic_fetch_add, long, koine_atomic_add((U*)p, (U)x, scope))
DEFINE_UPDATE(atomic_fetch_sub, long, koine_atomic_add((U*)p, -(U)x, scope))

SUPPLIED bool atomic_flag_test_and_set_explicit(volatile int* flag, memory_order order,
                                                memory_scope scope) {
  return atomic_exchange_explicit(flag, 1, order, scope) != 0;
}
DEFINE_DEFAULTS(bool, atomic_flag_test_and_set, (volatile int* flag), flag)

SUPPLIED void atomic_flag_clear_explicit(volatile int* flag, memory_order order,
                                         memory_scope scope) {
  atomic_store_explicit(flag, 0, order, scope);
}
DEFINE_DEFAULTS(void, atomic_flag_clear, (volatile int* flag), flag)

#else

SUPPLIED void atomic_init(volatile T* p, T x) { *p = x; }

SUPPLIED T atomic_load_explicit(volatile T* p, memory_order order, memory_scope scope) {
  if (order == memory_order_seq_cst) koine_fence_before(order, REACH(p, scope));
  const U bits = koine_atomic_load((U*)p, scope);
  koine_fence_after(order, REACH(p, scope));
  return AS(T, bits);
}
DEFINE_DEFAULTS(T, atomic_load, (volatile T * p), p)

SUPPLIED void atomic_store_explicit(volatile T* p, T x, memory_order order, memory_scope scope) {
  koine_fence_before(order, REACH(p, scope));
  koine_atomic_store((U*)p, AS(U, x), scope);
}
DEFINE_DEFAULTS(void, atomic_store, (volatile T * p, T x), p, x)

DEFINE_UPDATE(atomic_exchange, T, koine_atomic_exchange((U*)p, AS(U, x), scope))
DEFINE_COMPARE_EXCHANGE(atomic_compare_exchange_strong)
DEFINE_COMPARE_EXCHANGE(atomic_compare_exchange_weak)

#if KIND == FLOATING
DEFINE_BY_RETRYING(koine_atomic_add, old + x)
DEFINE_BY_RETRYING(koine_atomic_min, fmin(old, x))
DEFINE_BY_RETRYING(koine_atomic_max, fmax(old, x))
DEFINE_UPDATE(atomic_fetch_add, T, koine_atomic_add((T*)p, x, scope))
DEFINE_UPDATE(atomic_fetch_sub, T, koine_atomic_add((T*)p, -x, scope))
#else
DEFINE_UPDATE(atomic_fetch_add, T, koine_atomic_add((U*)p, (U)x, scope))
DEFINE_UPDATE(atomic_fetch_sub, T, koine_atomic_add((U*)p, -(U)x, scope))
DEFINE_UPDATE(atomic_fetch_and, T, koine_atomic_and((U*)p, (U)x, scope))
DEFINE_UPDATE(atomic_fetch_or, T, koine_atomic_or((U*)p, (U)x, scope))
DEFINE_UPDATE(atomic_fetch_xor, T, koine_atomic_xor((U*)p, (U)x, scope))
#endif
DEFINE_UPDATE(atomic_fetch_min, T, koine_atomic_min((T*)p, x, scope))
DEFINE_UPDATE(atomic_fetch_max, T, koine_atomic_max((T*)p, x, scope))

#endif
