// The relational functions.
#ifndef T
#include "types.h"
#define EACH "relational.cl"
#include "each/number.h"
#else

STANDARD T bitselect(T a, T b, T c) {
  return AS(T, (U)((AS(U, a) & ~AS(U, c)) | (AS(U, b) & AS(U, c))));
}

// A scalar condition is any value but zero; a lane's is its top bit.
STANDARD T select(T a, T b, S c) { return c ? b : a; }
STANDARD T select(T a, T b, U c) { return c ? b : a; }

#define DEFINE_SELECT_BY(V, C, SIGNED_C) \
  STANDARD V select(V a, V b, C c) { return AS(SIGNED_C, c) ? b : a; }
#define DEFINE_SELECT(n)                                     \
  DEFINE_SELECT_BY(VECTOR(T, n), VECTOR(S, n), VECTOR(S, n)) \
  DEFINE_SELECT_BY(VECTOR(T, n), VECTOR(U, n), VECTOR(S, n))
EACH_WIDTH(DEFINE_SELECT)

#if KIND == SIGNED

// Mesa's are wrong for 3-vectors.
#define DEFINE_VOTE(vote, operator)                                                 \
  SUPPLIED int vote(T x) { return x < 0; }                                          \
  SUPPLIED int vote(VECTOR(T, 2) x) { return (x.x operator x.y) < 0; }              \
  SUPPLIED int vote(VECTOR(T, 3) x) { return (x.x operator x.y operator x.z) < 0; } \
  SUPPLIED int vote(VECTOR(T, 4) x) { return vote(x.lo operator x.hi); }            \
  SUPPLIED int vote(VECTOR(T, 8) x) { return vote(x.lo operator x.hi); }            \
  SUPPLIED int vote(VECTOR(T, 16) x) { return vote(x.lo operator x.hi); }
DEFINE_VOTE(any, |)
DEFINE_VOTE(all, &)

#elif KIND == FLOATING

STANDARD PREDICATE int isequal(T x, T y) { return x == y; }
STANDARD PREDICATE int isnotequal(T x, T y) { return x != y; }
STANDARD PREDICATE int isgreater(T x, T y) { return x > y; }
STANDARD PREDICATE int isgreaterequal(T x, T y) { return x >= y; }
STANDARD PREDICATE int isless(T x, T y) { return x < y; }
STANDARD PREDICATE int islessequal(T x, T y) { return x <= y; }
STANDARD PREDICATE int islessgreater(T x, T y) { return x < y || x > y; }
STANDARD PREDICATE int isordered(T x, T y) { return x == x && y == y; }
STANDARD PREDICATE int isunordered(T x, T y) { return x != x || y != y; }
STANDARD PREDICATE int isfinite(T x) { return fabs(x) < HIGHEST; }
STANDARD PREDICATE int isinf(T x) { return fabs(x) == HIGHEST; }
STANDARD PREDICATE int isnan(T x) { return x != x; }
STANDARD PREDICATE int signbit(T x) { return AS(S, x) < 0; }

STANDARD PREDICATE int isnormal(T x) {
  const U field = AS(U, HIGHEST);
  const U exponent = AS(U, x) & field;
  return exponent != 0 && exponent != field;
}

#endif
#endif
