// Reads `EACH` for float and double.

#define T float
#include EACH
#undef T

#define T double
#include EACH
#undef T
