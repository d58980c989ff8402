// Reads `EACH` for the types that the work-group collectives take.

#include "word.h"

#include "real.h"

#define T half
#include EACH
#undef T
