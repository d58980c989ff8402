// The atomic functions of OpenCL C 1.2 and its extensions: relaxed, and atomic across the device.
#ifndef T
#include "primitives.h"

#define RELAXED(operation, Type, ...) \
  koine_atomic_##operation((Type*)p, __VA_ARGS__, memory_scope_device)

#define DEFINE_FAMILY(KEEPER, prefix)                                              \
  KEEPER T prefix##add(volatile T* p, T x) { return RELAXED(add, U, (U)x); }       \
  KEEPER T prefix##sub(volatile T* p, T x) { return RELAXED(add, U, -(U)x); }      \
  KEEPER T prefix##inc(volatile T* p) { return RELAXED(add, U, (U)1); }            \
  KEEPER T prefix##dec(volatile T* p) { return RELAXED(add, U, (U) - 1); }         \
  KEEPER T prefix## and (volatile T * p, T x) { return RELAXED(and, U, (U)x); }    \
  KEEPER T prefix## or (volatile T * p, T x) { return RELAXED(or, U, (U)x); }      \
  KEEPER T prefix## xor (volatile T * p, T x) {                                    \
    return RELAXED(xor, U, (U)x);                                                  \
  } KEEPER T prefix##min(volatile T* p, T x) {                                     \
    return RELAXED(min, T, x);                                                     \
  }                                                                                \
  KEEPER T prefix##max(volatile T* p, T x) { return RELAXED(max, T, x); }          \
  KEEPER T prefix##xchg(volatile T* p, T x) { return RELAXED(exchange, U, (U)x); } \
  KEEPER T prefix##cmpxchg(volatile T* p, T expected, T x) {                       \
    return RELAXED(replace, U, (U)expected, (U)x);                                 \
  }

STANDARD float atomic_xchg(volatile float* p, float x) {
  return as_float(RELAXED(exchange, uint, as_uint(x)));
}

SUPPLIED ulong koine_count(global ulong* counter, uint step) {
  return atom_add(counter, (ulong)step);
}

#define EACH "atomics_1_2.cl"
#include "each/word.h"
#elif BITS == 32
DEFINE_FAMILY(STANDARD, atomic_)
// Drivers may want a pragma for these older names.
DEFINE_FAMILY(SUPPLIED, atom_)
#else
DEFINE_FAMILY(STANDARD, atom_)
#endif
