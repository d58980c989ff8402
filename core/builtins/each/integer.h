// Reads `EACH` for every integer type.

#define T char
#include EACH
#undef T

#define T uchar
#include EACH
#undef T

#define T short
#include EACH
#undef T

#define T ushort
#include EACH
#undef T

#include "word.h"
