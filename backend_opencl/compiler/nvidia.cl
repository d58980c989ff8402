// What NVIDIA's OpenCL needs beyond core/builtins/shared/ptx.cl.
#include "shared/ptx.h"

// Its pointers are offsets into their own address space, so each space has its own instruction.
#define DEFINE_ATOMIC_ADD(T, class, type)                                                      \
  PTX_ORDERED(T, class, "atom.shared.add." #type " %0, [%1], %2;", IN(l, 0) ", " IN(class, 1)) \
  T koine_add_to_local(ulong address, T x);                                                    \
  PTX_ORDERED(T, class, "atom.global.add." #type " %0, [%1], %2;", IN(l, 0) ", " IN(class, 1)) \
  T koine_add_to_global(ulong address, T x);                                                   \
  SUPPLIED T koine_atomic_add(T* p, T x, memory_scope scope) {                                 \
    return IS_LOCAL(p) ? koine_add_to_local((ulong)to_local(p), x)                             \
                       : koine_add_to_global((ulong)to_global(p), x);                          \
  }
DEFINE_ATOMIC_ADD(float, f, f32)
DEFINE_ATOMIC_ADD(double, d, f64)
