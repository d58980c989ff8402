// What NVIDIA's OpenCL needs beyond core/builtins/shared/ptx.cl.
#include "shared/ptx.h"

PTX_BARRIER("", "") void koine_compiler_barrier(void);

// Addresses as the user's assembly takes them. Those of global and private memory are flat already.
SUPPLIED ulong koine_flatten_local(ulong offset);
SUPPLIED ulong koine_local_offset(const void* p) { return (ulong)to_local(p); }
SUPPLIED ulong koine_flat_address(const void* p) {
  if (IS_LOCAL(p)) return koine_flatten_local((ulong)to_local(p));
  return to_global(p) ? (ulong)to_global(p) : (ulong)to_private(p);
}

// Its pointers are offsets into their own address space, so each space has its own instruction.
#define DEFINE_ATOMIC_ADD(T, name, ADD)                               \
  ADD(shared) T koine_add_to_local(ulong address, T x);               \
  ADD(global) T koine_add_to_global(ulong address, T x);              \
  SUPPLIED T name(T* p, T x, memory_scope scope) {                    \
    return IS_LOCAL(p) ? koine_add_to_local((ulong)to_local(p), x)    \
                       : koine_add_to_global((ulong)to_global(p), x); \
  }

#define ADD_FLOAT(space) \
  PTX_ORDERED(float, f, "atom." #space ".add.f32 %0, [%1], %2;", IN(l, 0) ", " IN(f, 1))
DEFINE_ATOMIC_ADD(float, koine_atomic_flushing_add, ADD_FLOAT)

// The instruction came with sm_60.
#define ADD_DOUBLE(space)                                                        \
  INTRINSIC_BODY(                                                                \
      "#ifdef KOINE_BEFORE_SM_60\n"                                              \
      "for (ulong hoped = 0, found;; hoped = found) {\n"                         \
      "  asm volatile(\"atom." #space                                            \
      ".cas.b64 %0, [%1], %2, %3;\" : \"=l\"(found) : \"l\"($0), \"l\"(hoped), " \
      "\"l\"(as_ulong(as_double(hoped) + $1)));\n"                               \
      "  if (found == hoped) return as_double(found);\n"                         \
      "}\n#else\ndouble old;\n"                                                  \
      "asm volatile(\"atom." #space                                              \
      ".add.f64 %0, [%1], %2;\" : \"=d\"(old) : \"l\"($0), \"d\"($1));\n"        \
      "return old;\n#endif")
DEFINE_ATOMIC_ADD(double, koine_atomic_add, ADD_DOUBLE)
