// Loading, storing and shuffling vectors of `T`.
#ifndef T
#include "types.h"

#define LOAD_LANE(i) first[0x##i]
#define STORE_LANE(i) first[0x##i] = data.s##i

// The pointer need only be aligned for one lane.
#define DEFINE_LOAD_AND_STORE(n)                                    \
  STANDARD VECTOR(T, n) vload##n(size_t offset, const T* p) {       \
    const T* first = p + offset * n;                                \
    return (VECTOR(T, n))(LANES(n, LOAD_LANE));                     \
  }                                                                 \
  STANDARD void vstore##n(VECTOR(T, n) data, size_t offset, T* p) { \
    T* first = p + offset * n;                                      \
    LANES(n, STORE_LANE);                                           \
  }

#define PICK_LANE(i) lanes[index.s##i]

// Not every driver ignores the high bits of the mask.
#define DEFINE_SHUFFLE(m, n)                                                          \
  SUPPLIED VECTOR(T, n) shuffle(VECTOR(T, m) x, VECTOR(U, n) mask) {                  \
    const private T* lanes = (const private T*)&x;                                    \
    const VECTOR(U, n) index = mask & (U)(m - 1);                                     \
    return (VECTOR(T, n))(LANES(n, PICK_LANE));                                       \
  }                                                                                   \
  SUPPLIED VECTOR(T, n) shuffle2(VECTOR(T, m) x, VECTOR(T, m) y, VECTOR(U, n) mask) { \
    const VECTOR(T, m) both[2] = {x, y};                                              \
    const private T* lanes = (const private T*)both;                                  \
    const VECTOR(U, n) index = mask & (U)(2 * m - 1);                                 \
    return (VECTOR(T, n))(LANES(n, PICK_LANE));                                       \
  }

#define DEFINE_SHUFFLES_FROM(m) \
  DEFINE_SHUFFLE(m, 2)          \
  DEFINE_SHUFFLE(m, 4)          \
  DEFINE_SHUFFLE(m, 8)          \
  DEFINE_SHUFFLE(m, 16)

#define EACH "vectors.cl"
#include "each/number.h"
#else

EACH_WIDTH(DEFINE_LOAD_AND_STORE)
DEFINE_SHUFFLES_FROM(2)
DEFINE_SHUFFLES_FROM(4)
DEFINE_SHUFFLES_FROM(8)
DEFINE_SHUFFLES_FROM(16)

#endif
