// One pass of a radix sort with one work-item for each chunk: the best on a CPU, and right anywhere.
// Given: Element, Carried, HAS_VALUES, DIGITS and digit_of(x, shift).
//
// `count_digits` fills a table with a row for each digit and a column for each chunk. Its exclusive
// scan then tells `scatter` where each chunk's elements with each digit begin.

kernel void count_digits(global const Element* in, ulong count, ulong chunk_size, uint shift,
                         global ulong* table) {
  const ulong chunk = get_global_id(0), end = min((chunk + 1) * chunk_size, count);
  ulong counts[DIGITS] = {0};
  for (ulong i = chunk * chunk_size; i < end; ++i) ++counts[digit_of(in[i], shift)];
  for (uint digit = 0; digit < DIGITS; ++digit) table[digit * get_global_size(0) + chunk] = counts[digit];
}

kernel void scatter(global const Element* in, ulong count, ulong chunk_size, uint shift,
                    global const ulong* table, global Element* out, global const Carried* values_in,
                    global Carried* values_out) {
  const ulong chunk = get_global_id(0), end = min((chunk + 1) * chunk_size, count);
  ulong next[DIGITS];
  for (uint digit = 0; digit < DIGITS; ++digit) next[digit] = table[digit * get_global_size(0) + chunk];
  for (ulong i = chunk * chunk_size; i < end; ++i) {
    const Element x = in[i];
    const ulong place = next[digit_of(x, shift)]++;
    out[place] = x;
    if (HAS_VALUES) values_out[place] = values_in[i];
  }
}
