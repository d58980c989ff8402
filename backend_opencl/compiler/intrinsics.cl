// The intrinsics of every OpenCL 1.2 driver.
#include "primitives.h"

#define DEFINE_AXIS(axis, index)                                                   \
  INTRINSIC("((uint)get_local_id(" #index "))") uint koine_thread_##axis(void);    \
  INTRINSIC("((uint)get_local_size(" #index "))") uint koine_threads_##axis(void); \
  INTRINSIC("((uint)get_group_id(" #index "))") uint koine_group_##axis(void);     \
  INTRINSIC("((uint)get_num_groups(" #index "))") uint koine_groups_##axis(void);
DEFINE_AXIS(x, 0)
DEFINE_AXIS(y, 1)
DEFINE_AXIS(z, 2)

// Every driver has `half` as a storage format.
INTRINSIC_BODY("return vload_half(0, (const private half *)&$0);") float convert_float(half);
INTRINSIC_BODY("ushort bits;\nvstore_half_rte($0, 0, (private half *)&bits);\nreturn bits;")
half convert_half(float);

// Not every driver has 64-bit atomics. Whoever wraps the low word carries into the high one.
INTRINSIC_BODY(
    "#ifdef cl_khr_int64_base_atomics\n"
    "return atom_add($0, (ulong)$1);\n"
    "#else\n"
    "volatile global uint *words = (volatile global uint *)$0;\n"
    "const uint low = atomic_add(words, $1);\n"
    "return upsample(atomic_add(words + 1, (uint)(low + $1 < low)), low);\n"
    "#endif")
ulong koine_count(global ulong* counter, uint step);

// The driver's atomics exist only for these two address spaces.
#define ATOMICALLY(function, ...) \
  (IS_LOCAL(p) ? function(to_local(p), __VA_ARGS__) : function(to_global(p), __VA_ARGS__))

#define DEFINE_ATOMIC(T, operation, function)                          \
  SUPPLIED T koine_atomic_##operation(T* p, T x, memory_scope scope) { \
    return ATOMICALLY(function, x);                                    \
  }

// A volatile access may be served by a cache that other groups do not see, so loads and stores are
// atomic functions too.
#define DEFINE_ATOMICS(Unsigned, Signed, prefix)                                     \
  SUPPLIED Unsigned koine_atomic_load(Unsigned* p, memory_scope scope) {             \
    return koine_atomic_add(p, (Unsigned)0, scope);                                  \
  }                                                                                  \
  SUPPLIED void koine_atomic_store(Unsigned* p, Unsigned x, memory_scope scope) {    \
    koine_atomic_exchange(p, x, scope);                                              \
  }                                                                                  \
  SUPPLIED Unsigned koine_atomic_replace(Unsigned* p, Unsigned expected, Unsigned x, \
                                         memory_scope scope) {                       \
    return ATOMICALLY(prefix##cmpxchg, expected, x);                                 \
  }                                                                                  \
  DEFINE_ATOMIC(Unsigned, exchange, prefix##xchg)                                    \
  DEFINE_ATOMIC(Unsigned, add, prefix##add)                                          \
  DEFINE_ATOMIC(Unsigned, and, prefix##and)                                          \
  DEFINE_ATOMIC(Unsigned, or, prefix## or)                                           \
  DEFINE_ATOMIC(Unsigned, xor, prefix## xor)                                         \
  DEFINE_ATOMIC(Unsigned, min, prefix##min)                                          \
  DEFINE_ATOMIC(Unsigned, max, prefix##max)                                          \
  DEFINE_ATOMIC(Signed, min, prefix##min)                                            \
  DEFINE_ATOMIC(Signed, max, prefix##max)
DEFINE_ATOMICS(uint, int, atomic_)
DEFINE_ATOMICS(ulong, long, atom_)
