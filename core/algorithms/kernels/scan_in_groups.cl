// A scan with a group for each tile. Given: EXCLUSIVE.

typedef RUN_OF(Value) Values;

void load_rows(Given given, ulong count, ulong start, Values* rows) {
  const ulong first = start + place_in_tile();
  if (count - start >= TILE && are_aligned(given)) {
    Runs runs[ROWS];
    UNROLLED for (uint r = 0; r < ROWS; ++r) load_runs(given, first + r * ROW, &runs[r]);
    UNROLLED for (uint r = 0; r < ROWS; ++r) {
      UNROLLED for (uint k = 0; k < RUN; ++k) rows[r].at[k] = value_in(given, &runs[r], first + r * ROW, k);
    }
    return;
  }
  // What lies beyond the end reaches no output, but the operator must be able to take it.
  const Value filler = HAS_IDENTITY ? identity() : value_at(given, start);
  const uint left = elements_from(first, count);
  UNROLLED for (uint r = 0; r < ROWS; ++r) {
    UNROLLED for (uint k = 0; k < RUN; ++k) {
      const uint i = r * ROW + k;
      rows[r].at[k] = i < left ? value_at(given, first + i) : filler;
    }
  }
}

void store_rows(global Value* out, ulong count, ulong start, const Values* rows) {
  const ulong first = start + place_in_tile();
  if (count - start >= TILE && (size_t)out % __alignof__(Values) == 0) {
    UNROLLED for (uint r = 0; r < ROWS; ++r) *(global Values*)(out + first + r * ROW) = rows[r];
    return;
  }
  const uint left = elements_from(first, count);
  out += first;
  UNROLLED for (uint r = 0; r < ROWS; ++r) {
    UNROLLED for (uint k = 0; k < RUN; ++k) {
      if (r * ROW + k < left) out[r * ROW + k] = rows[r].at[k];
    }
  }
}

Value total_of(Given given, Values run) {
  Value total = run.at[0];
  UNROLLED for (uint k = 1; k < RUN; ++k) total = combine(total, run.at[k]);
  return total;
}

#if LOOKS_BACK
// `carries` is a ticket counter and then WORDS words for each tile. Each holds 32 bits of a value.
typedef atomic_ulong Carry;

void publish(global Carry* carries, ulong tile, enum State state, Value value) {
  const Words parts = {value};
  UNROLLED for (uint w = 0; w < WORDS; ++w) {
    atomic_store_explicit(carries + 1 + tile * WORDS + w, upsample((uint)state, parts.words[w]), memory_order_relaxed);
  }
}

enum State peek(global Carry* carries, ulong tile, Value* value) {
  Words parts;
  uint state = PENDING;
  UNROLLED for (uint w = 0; w < WORDS; ++w) {
    const ulong word = atomic_load_explicit(carries + 1 + tile * WORDS + w, memory_order_relaxed);
    parts.words[w] = word;
    state = w == 0 || state == word >> 32 ? word >> 32 : PENDING;
  }
  *value = parts.value;
  return state;
}

/// All before this tile combined, by one sub-group, in its lane 0.
Value carry_into(Given given, global Carry* carries, ulong tile, Value own_total) {
  const uint lane = get_sub_group_local_id();
  Value carry = identity();
  // Every look-back then ends at the first tile, if not before.
  if (!HAS_IDENTITY && tile == 0) {
    if (lane == 0) publish(carries, tile, RUNNING_TOTAL, own_total);
    return carry;
  }
  if (lane == 0) publish(carries, tile, OWN_TOTAL, own_total);
  for (long window = (long)tile - LANES;; window -= LANES) {
    Value value = identity();
    enum State state = RUNNING_TOTAL;
    do {
      if (window + lane >= 0) state = peek(carries, window + lane, &value);
    } while (sub_group_any(state == PENDING));
    const uint4 complete = sub_group_ballot(state == RUNNING_TOTAL);
    const bool is_last_window = complete.x != 0 || complete.y != 0;
    const uint first = is_last_window ? sub_group_ballot_find_msb(complete) : 0;
    if (HAS_IDENTITY) {
      carry = combine(reduce_lanes(given, lane < first ? identity() : value), carry);
    } else {
      value = of_lane(scan_lanes(given, value, first), LANES - 1);
      carry = window + LANES == tile ? value : combine(value, carry);
    }
    if (is_last_window) break;
  }
  if (lane == 0) publish(carries, tile, RUNNING_TOTAL, combine(carry, own_total));
  return carry;
}
#else
// No group waits for another: `carries` is the inclusive scan of the tiles' totals.
typedef const Value Carry;

Value carry_into(Given given, global Carry* carries, ulong tile, Value own_total) {
  return tile == 0 ? identity() : carries[tile - 1];
}
#endif

GROUP_KERNEL void scan_tiles(INPUTS, ulong tile_size, global Value* out, global Carry* carries) {
  GATHER_INPUTS;
  local Value warp_totals[WARPS], tile_carry;
  TAKE_TILE;
  const uint lane = get_sub_group_local_id(), own_warp = get_sub_group_id();
  Values rows[ROWS];
  load_rows(given, count, tile * TILE, rows);

  // First within the sub-group's own rows. Nothing comes before its very first value.
  Value warp_total = identity();
  UNROLLED for (uint r = 0; r < ROWS; ++r) {
    const Value earlier = rotated(scan_lanes(given, total_of(given, rows[r]), 0), -1);
    const Value row_total = of_lane(earlier, 0);
    Value before = r == 0 ? earlier : lane == 0 ? warp_total : combine(warp_total, earlier);
    warp_total = r == 0 ? row_total : combine(warp_total, row_total);
    UNROLLED for (uint k = 0; k < RUN; ++k) {
      const Value through = r == 0 && k == 0 && lane == 0 ? rows[r].at[k] : combine(before, rows[r].at[k]);
      rows[r].at[k] = EXCLUSIVE ? before : through;
      before = through;
    }
  }
  if (lane == 0) warp_totals[own_warp] = warp_total;
  barrier(CLK_LOCAL_MEM_FENCE);

  Value before_warp = warp_totals[0], tile_total = before_warp;
  UNROLLED for (uint warp = 1; warp < WARPS; ++warp) {
    if (warp == own_warp) before_warp = tile_total;
    tile_total = combine(tile_total, warp_totals[warp]);
  }
  if (own_warp == 0) {
    const Value carry = carry_into(given, carries, tile, tile_total);
    if (lane == 0) tile_carry = carry;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const bool has_tile_carry = HAS_IDENTITY || tile != 0;
  Value carry = tile_carry;
  if (own_warp != 0) carry = has_tile_carry ? combine(carry, before_warp) : before_warp;
  if (has_tile_carry || own_warp != 0) {
    UNROLLED for (uint r = 0; r < ROWS; ++r) {
      UNROLLED for (uint k = 0; k < RUN; ++k) rows[r].at[k] = combine(carry, rows[r].at[k]);
    }
  }
  if (EXCLUSIVE && lane == 0) rows[0].at[0] = carry;
  store_rows(out, count, tile * TILE, rows);
}
