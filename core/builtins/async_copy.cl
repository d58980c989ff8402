// Asynchronous copies. The group copies at once, so an event carries nothing and waiting for one is
// a barrier.
#ifndef T
#include "primitives.h"

SUPPLIED void wait_group_events(int count, uint* events) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// `V` is what the caller names and `Unit` what is moved: a 3-vector goes as four lanes.
#define DEFINE_COPIES(V, Unit)                                                                   \
  SUPPLIED uint async_work_group_strided_copy(V* to, const V* from, size_t count, size_t stride, \
                                              uint event) {                                      \
    const size_t to_step = IS_LOCAL(to) ? 1 : stride;                                            \
    const size_t from_step = IS_LOCAL(to) ? stride : 1;                                          \
    /* One side is local memory, so the count is small. */                                       \
    for (uint i = koine_item(); i < (uint)count; i += koine_items())                             \
      ((Unit*)to)[i * to_step] = ((const Unit*)from)[i * from_step];                             \
    return event;                                                                                \
  }                                                                                              \
  SUPPLIED uint async_work_group_copy(V* to, const V* from, size_t count, uint event) {          \
    return async_work_group_strided_copy(to, from, count, (size_t)1, event);                     \
  }                                                                                              \
  SUPPLIED void prefetch(const V* p, size_t count) {}

#define EACH "async_copy.cl"
#include "each/number.h"
#else

DEFINE_COPIES(T, T)
DEFINE_COPIES(VECTOR(T, 2), VECTOR(T, 2))
DEFINE_COPIES(VECTOR(T, 3), VECTOR(T, 4))
DEFINE_COPIES(VECTOR(T, 4), VECTOR(T, 4))
DEFINE_COPIES(VECTOR(T, 8), VECTOR(T, 8))
DEFINE_COPIES(VECTOR(T, 16), VECTOR(T, 16))

#endif
