// cl_khr_extended_bit_ops. A field may be empty or as wide as its type.
#ifndef T
#include "types.h"
#define EACH "bit_fields.cl"
#include "each/integer.h"
#else

#define LOW_BITS(count) ((count) >= BITS ? (U) - 1 : (U)(((U)1 << (count)) - 1))

SUPPLIED T bitfield_insert(T base, T insert, uint offset, uint count) {
  const U field = LOW_BITS(count) << offset;
  return ((U)base & ~field) | ((U)insert << offset & field);
}

SUPPLIED U bitfield_extract_unsigned(T base, uint offset, uint count) {
  return (U)base >> offset & LOW_BITS(count);
}

SUPPLIED S bitfield_extract_signed(T base, uint offset, uint count) {
  return count == 0 ? 0 : (S)((U)base << (BITS - offset - count)) >> (BITS - count);
}

SUPPLIED U koine_reverse_bits(U);
SUPPLIED T bit_reverse(T base) { return koine_reverse_bits((U)base); }

#endif
