// Reduce and scan with one work-item for each tile: the best on a CPU, and right anywhere.
// Given: Element, Value, identity(), combine(a, b), value_of(x, i), and EXCLUSIVE.

kernel void reduce_tiles(global const Element* in, ulong count, ulong tile_size,
                         global Value* totals) {
  const ulong start = get_global_id(0) * tile_size;
  const ulong end = min(start + tile_size, count);
  Value total = identity();
  for (ulong i = start; i < end; ++i) total = combine(total, value_of(in[i], i));
  totals[get_global_id(0)] = total;
}

/// `carries` is what comes before each tile; null if there is only one.
kernel void scan_tiles(global const Element* in, ulong count, ulong tile_size, global Value* out,
                       global const Value* carries) {
  const ulong start = get_global_id(0) * tile_size;
  const ulong end = min(start + tile_size, count);
  Value before = carries ? carries[get_global_id(0)] : identity();
  for (ulong i = start; i < end; ++i) {
    const Value through = combine(before, value_of(in[i], i));
    out[i] = EXCLUSIVE ? before : through;
    before = through;
  }
}
