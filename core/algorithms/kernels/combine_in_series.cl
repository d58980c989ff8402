// Reduce and scan with one work-item for each tile: the best on a CPU, and right anywhere.
// Given: Value, value_of, combine, identity, HAS_IDENTITY and EXCLUSIVE.

/// The range is not empty.
Value reduce_series(Given given, ulong first, ulong end) {
  Value total = value_at(given, first);
  for (ulong i = first + 1; i < end; ++i) total = combine(total, value_at(given, i));
  return total;
}

kernel void reduce_tiles(INPUTS, ulong tile_size, global Value* totals) {
  GATHER_INPUTS;
  const ulong start = start_of_series(tile_size), end = end_of_series(tile_size, count);
  // Mesa 22.3 gets a `?:` with a loop in it wrong.
  Value total = identity();
  if (start < end) total = reduce_series(given, start, end);
  totals[get_global_id(0)] = start < end ? with_identity(total) : total;
}

/// `carries` is the inclusive scan of the tiles' totals.
kernel void scan_tiles(INPUTS, ulong tile_size, global Value* out, global const Value* carries) {
  GATHER_INPUTS;
  const ulong tile = get_global_id(0), end = end_of_series(tile_size, count);
  ulong i = start_of_series(tile_size);
  Value before = tile == 0 ? identity() : carries[tile - 1];
  if (tile == 0 && !HAS_IDENTITY) {
    const Value first = value_at(given, i);
    out[i++] = EXCLUSIVE ? before : first;
    before = first;
  }
  for (; i < end; ++i) {
    const Value through = combine(before, value_at(given, i));
    out[i] = EXCLUSIVE ? before : through;
    before = through;
  }
}
