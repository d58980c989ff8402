// A segmented reduction in which work-items work alone.

kernel void reduce_blocks(INPUTS, SEGMENTS, ulong each, global Value* totals) {
  GATHER_INPUTS;
  GATHER_BOUNDS;
  for (ulong block = start_of_series(each); block < end_of_series(each, count / block_size); ++block) {
    const ulong start = block * block_size;
    ulong passed = 0;
    for (ulong end = segments + 1; passed < end;) {
      const ulong middle = passed + (end - passed) / 2;
      if (offset_at(bounds, middle) <= start) passed = middle + 1;
      else end = middle;
    }
    if (is_within_segment(bounds, passed, start + block_size)) totals[block] = reduce_series(given, start, start + block_size);
  }
}

Value reduce_segment(Given given, global const Value* totals, ulong block_size, ulong first, ulong end) {
  if (end - first < block_size) return reduce_series(given, first, end);
  const ulong first_block = (first + block_size - 1) / block_size, end_block = end / block_size;
  if (first_block >= end_block) return reduce_series(given, first, end);
  const ulong head_end = first_block * block_size, tail = end_block * block_size;
  Value total = reduce_totals(given, totals, first_block, end_block);
  if (first < head_end) total = combine(reduce_series(given, first, head_end), total);
  if (tail < end) total = combine(total, reduce_series(given, tail, end));
  return total;
}

kernel void reduce_segments(INPUTS, SEGMENTS, ulong each, global const Value* totals, global Value* out) {
  GATHER_INPUTS;
  GATHER_BOUNDS;
  for (ulong segment = start_of_series(each); segment < end_of_series(each, segments); ++segment) {
    const ulong first = offset_at(bounds, segment), end = offset_at(bounds, segment + 1);
    Value total = identity();
    if (first < end) total = reduce_segment(given, totals, block_size, first, end);
    out[segment] = first < end ? with_identity(total) : total;
  }
}
