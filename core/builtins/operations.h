// The operations with which the group functions combine values of `T`, and their identities.
#pragma once

#include "primitives.h"

#define COMBINE(operation, a, b) ((T)COMBINE_##operation((a), (b)))
#define COMBINE_add(a, b) (WRAPPING(a) + WRAPPING(b))
#define COMBINE_mul(a, b) (WRAPPING(a) * WRAPPING(b))
#define COMBINE_min(a, b) JOIN(MIN_, KIND)(a, b)
#define COMBINE_max(a, b) JOIN(MAX_, KIND)(a, b)
#define COMBINE_and(a, b) (a & b)
#define COMBINE_or(a, b) (a | b)
#define COMBINE_xor(a, b) (a ^ b)

#define IDENTITY(operation) ((T)IDENTITY_##operation)
#define IDENTITY_add 0
#define IDENTITY_mul 1
#define IDENTITY_min HIGHEST
#define IDENTITY_max LOWEST
#define IDENTITY_and -1
#define IDENTITY_or 0
#define IDENTITY_xor 0

// By `KIND`. Integers are made unsigned, and at least as wide as int, so that overflow is defined.
#define WRAPPING(x) JOIN(WRAPPING_, KIND)(x)
#define WRAPPING_1(x) ((U)x | 0u)
#define WRAPPING_2(x) (x | 0u)
#define WRAPPING_3(x) x
#define MIN_1 min
#define MIN_2 min
#define MIN_3 fmin
#define MAX_1 max
#define MAX_2 max
#define MAX_3 fmax

/// The `x` of another lane, for any `T`: see `koine_word_of` and its kin.
#define FROM_LANE(which, lanes, x, lane) \
  AS(T, (U)koine_word_##which(lanes, JOIN(WORD_, BITS)(AS(U, x)), (uint)(lane)))
#define WORD_8 (uint)
#define WORD_16 (uint)
#define WORD_32
#define WORD_64

SUPPLIED ulong koine_word_of(ulong lanes, ulong x, uint lane);
SUPPLIED ulong koine_word_across(ulong lanes, ulong x, uint bits);
SUPPLIED ulong koine_word_below(ulong lanes, ulong x, uint distance);
