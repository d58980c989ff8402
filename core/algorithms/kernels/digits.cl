// The digits of a radix sort. Given: Element, Bits, DIGITS, Carried, HAS_VALUES, key_of, and
// SORTING_BITS(key), which is an unsigned number that sorts as the key does.

/// Which bits one pass sorts by, and what the key may use.
typedef struct {
  Given given;
  uint shift;
  uint mask;
} Pass;

Bits bits_of(Pass pass, Element x) {
  const Given given = pass.given;
  const Key key = key_of(x UNIFORMS);
  return (Bits)SORTING_BITS(key) >> pass.shift;
}

uint digit_of(Pass pass, Element x) { return bits_of(pass, x) & pass.mask; }

/// Every kernel's parameters after the keys. Those stay out of `given`, so that they can be `restrict`.
#define PASS EACH_ARRAY(POINTER_PARAMETER) EACH_VALUE(VALUE_PARAMETER) ulong count, ulong chunk_size, uint shift, uint mask
#define GATHER_PASS const Pass pass = {{0, EACH_ARRAY(INITIALIZER) EACH_VALUE(INITIALIZER)}, shift, mask % DIGITS}
