// `copy_if` with one work-item for each tile. Given: Value, value_of and passes.

bool passes_at(Given given, ulong index) { return passes(AT_INDEX); }

kernel void count_tiles(INPUTS, ulong tile_size, global ulong* totals) {
  GATHER_INPUTS;
  const ulong end = end_of_series(tile_size, count);
  ulong total = 0;
  for (ulong i = start_of_series(tile_size); i < end; ++i) total += passes_at(given, i);
  totals[get_global_id(0)] = total;
}

/// `carries` is the inclusive scan of the tiles' totals.
kernel void copy_tiles(INPUTS, ulong tile_size, global Value* out, ulong room, global ulong* kept, global const ulong* carries) {
  GATHER_INPUTS;
  const ulong tile = get_global_id(0), end = end_of_series(tile_size, count);
  ulong next = tile == 0 ? 0 : carries[tile - 1];
  // The places that pass are gathered first, with no branch for a CPU to mispredict.
  enum { BATCH = 64 };
  for (ulong start = start_of_series(tile_size); start < end; start += BATCH) {
    const uint size = min(end - start, (ulong)BATCH);
    uchar places[BATCH];
    uint found = 0;
    for (uint k = 0; k < size; ++k) {
      places[found] = k;
      found += passes_at(given, start + k);
    }
    const uint fitting = min((ulong)found, sub_sat(room, next));
    for (uint k = 0; k < fitting; ++k) out[next + k] = value_at(given, start + places[k]);
    next += found;
  }
  if (end == count) *kept = next;
}
