// Reads `EACH` for every scalar type but bool.

#include "integer.h"

#include "real.h"

#define T half
#include EACH
#undef T
