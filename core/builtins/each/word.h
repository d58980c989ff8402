// Reads `EACH` for the integers of 32 and 64 bits.

#define T int
#include EACH
#undef T

#define T uint
#include EACH
#undef T

#define T long
#include EACH
#undef T

#define T ulong
#include EACH
#undef T
