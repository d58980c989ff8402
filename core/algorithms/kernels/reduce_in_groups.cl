// A reduction with a group for each tile.

/// All of this sub-group's rows combined, in lane 0 only. `index` is where this lane's begin.
Value reduce_rows(Given given, ulong index) {
  Runs runs[ROWS];
  UNROLLED for (uint r = 0; r < ROWS; ++r) load_runs(given, index + r * ROW, &runs[r]);
  Value total = identity();
  UNROLLED for (uint r = 0; r < ROWS; ++r) {
    Value own = value_in(given, &runs[r], index + r * ROW, 0);
    UNROLLED for (uint k = 1; k < RUN; ++k) own = combine(own, value_in(given, &runs[r], index + r * ROW, k));
    own = reduce_lanes(given, own);
    total = r == 0 ? own : combine(total, own);
  }
  return total;
}

/// The same for only `size` places from `start`, which is a multiple of RUN. Fewer than RUN are
/// `skipped` at the front, and at least one is not.
Value reduce_some_rows(Given given, ulong count, ulong start, uint skipped, uint size) {
  const uint place = get_sub_group_local_id() * RUN, left = sub_sat(size, place);
  const ulong index = start + place;
  Runs runs[ROWS];
  if (are_aligned(given) && start + (size + RUN - 1) / RUN * RUN <= count) {
    UNROLLED for (uint r = 0; r < ROWS; ++r) {
      if (r * ROW < left) load_runs(given, index + r * ROW, &runs[r]);
    }
  } else {
    load_elements(given, index, left, runs);
  }
  Value total = identity();
  UNROLLED for (uint r = 0; r < ROWS; ++r) {
    if (r * ROW >= size) continue;
    const uint from = r == 0 && place == 0 ? skipped : 0;
    Value own = identity();
    UNROLLED for (uint k = 0; k < RUN; ++k) {
      if (k < from || r * ROW + k >= left) continue;
      const Value value = value_in(given, &runs[r], index + r * ROW, k);
      own = k == from ? value : combine(own, value);
    }
    own = reduce_first_lanes(given, own, (size - r * ROW + RUN - 1) / RUN);
    if (place == 0) total = r == 0 ? own : combine(total, own);
  }
  return total;
}

GROUP_KERNEL void reduce_tiles(INPUTS, ulong tile_size, global Value* totals) {
  GATHER_INPUTS;
  local Value warp_totals[WARPS];
  const ulong start = get_group_id(0) * TILE, first = start + get_sub_group_id() * ROWS * ROW;
  Value total = identity();
  if (first + ROWS * ROW <= count && are_aligned(given)) {
    total = reduce_rows(given, start + place_in_tile());
  } else if (first < count) {
    total = reduce_some_rows(given, count, first, 0, min(count - first, (ulong)(ROWS * ROW)));
  }
  if (get_sub_group_local_id() == 0) warp_totals[get_sub_group_id()] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  const uint size = elements_from(start, count);
  UNROLLED for (uint warp = 1; warp < WARPS; ++warp) {
    if (warp * ROWS * ROW < size) total = combine(total, warp_totals[warp]);
  }
  totals[get_group_id(0)] = size == 0 ? total : with_identity(total);
}
