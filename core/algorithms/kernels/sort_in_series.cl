// One pass of a radix sort with one work-item for each chunk: the best on a CPU, and right anywhere.
//
// `count_digits` fills a table with a row for each digit and a column for each chunk. Its exclusive
// scan then tells `scatter` where each chunk's elements with each digit begin.

kernel void count_digits(global const Element* in, PASS, global ulong* table) {
  GATHER_PASS;
  const ulong chunk = get_global_id(0), end = min((chunk + 1) * chunk_size, count);
  ulong counts[DIGITS] = {0};
  for (ulong i = chunk * chunk_size; i < end; ++i) ++counts[digit_of(pass, in[i])];
  for (uint digit = 0; digit < DIGITS; ++digit) table[digit * get_global_size(0) + chunk] = counts[digit];
}

kernel void scatter(global const Element* in, PASS, global const ulong* table, global Element* out,
                    global const Carried* values_in, global Carried* values_out) {
  GATHER_PASS;
  const ulong chunk = get_global_id(0), end = min((chunk + 1) * chunk_size, count);
  ulong next[DIGITS];
  for (uint digit = 0; digit < DIGITS; ++digit) next[digit] = table[digit * get_global_size(0) + chunk];
  for (ulong i = chunk * chunk_size; i < end; ++i) {
    const Element x = in[i];
    const ulong place = next[digit_of(pass, x)]++;
    out[place] = x;
    if (HAS_VALUES) values_out[place] = values_in[i];
  }
}
