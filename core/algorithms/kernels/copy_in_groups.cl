// `copy_if` with a group for each tile. A sub-group packs what it keeps into local memory, so that
// it is written in whole lines once its place is known.

bool passes_in(Given given, const Runs* runs, ulong index, uint k) { return passes(IN_RUN); }

/// Loads this work-item's rows. Gives how many elements there are from its first on.
uint load_tile(Given given, ulong count, ulong start, Runs* runs) {
  const ulong first = start + place_in_tile();
  const uint left = elements_from(first, count);
  if (count - start >= TILE && are_aligned(given)) {
    UNROLLED for (uint r = 0; r < ROWS; ++r) load_runs(given, first + r * ROW, &runs[r]);
  } else {
    load_elements(given, first, left, runs);
  }
  return left;
}

/// Gives how many the sub-group keeps. One scan serves two rows, with 16 bits for each.
uint pack_rows(Given given, const Runs* runs, ulong first, uint left, local Value* packed) {
  uint total = 0;
  UNROLLED for (uint pair = 0; pair < ROWS; pair += 2) {
    bool keeps[2][RUN];
    uint own = 0;
    UNROLLED for (uint r = pair; r < pair + 2 && r < ROWS; ++r) {
      UNROLLED for (uint k = 0; k < RUN; ++k) {
        keeps[r % 2][k] = r * ROW + k < left && passes_in(given, &runs[r], first + r * ROW, k);
        if (keeps[r % 2][k]) own += 1 << r % 2 * 16;
      }
    }
    const uint through = sub_group_scan_inclusive_add(own), both = sub_group_broadcast(through, LANES - 1);
    UNROLLED for (uint r = pair; r < pair + 2 && r < ROWS; ++r) {
      local Value* next = packed + total + ((through - own) >> r % 2 * 16 & 0xFFFF);
      UNROLLED for (uint k = 0; k < RUN; ++k) {
        if (keeps[r % 2][k]) *next++ = value_in(given, &runs[r], first + r * ROW, k);
      }
      total += both >> r % 2 * 16 & 0xFFFF;
    }
  }
  return total;
}

#if LOOKS_BACK
// `carries` is a ticket counter and then a word for each tile.
typedef atomic_ulong Carry;

/// A count shares one word with its state.
#define COUNT_BITS 56
#define COUNT_IN(word) ((word) & (((ulong)1 << COUNT_BITS) - 1))
#define STATE_IN(word) ((uint)((word) >> COUNT_BITS))

void publish_count(global atomic_ulong* word, uint state, ulong count) {
  atomic_store_explicit(word, (ulong)state << COUNT_BITS | count, memory_order_relaxed);
}

/// How many are kept before this tile, found by one sub-group.
ulong carry_into(global Carry* carries, ulong tile, uint own_total) {
  const uint lane = get_sub_group_local_id();
  global Carry* words = carries + 1;
  if (lane == 0) publish_count(words + tile, OWN_TOTAL, own_total);
  ulong carry = 0;
  for (long window = (long)tile - LANES;; window -= LANES) {
    ulong word = (ulong)RUNNING_TOTAL << COUNT_BITS;
    do {
      if (window + lane >= 0) word = atomic_load_explicit(words + window + lane, memory_order_relaxed);
    } while (sub_group_any(STATE_IN(word) == PENDING));
    const uint4 complete = sub_group_ballot(STATE_IN(word) == RUNNING_TOTAL);
    if (complete.x == 0 && complete.y == 0) {
      carry += sub_group_reduce_add((uint)word);
      continue;
    }
    const uint last = sub_group_ballot_find_msb(complete);
    carry += sub_group_broadcast(COUNT_IN(word), last) + sub_group_reduce_add(lane > last ? (uint)word : 0);
    break;
  }
  if (lane == 0) publish_count(words + tile, RUNNING_TOTAL, carry + own_total);
  return carry;
}
#else
// No group waits for another: `carries` is the inclusive scan of the tiles' totals.
typedef const ulong Carry;

ulong carry_into(global Carry* carries, ulong tile, uint own_total) { return tile == 0 ? 0 : carries[tile - 1]; }

GROUP_KERNEL void count_tiles(INPUTS, ulong tile_size, global ulong* totals) {
  GATHER_INPUTS;
  const ulong start = get_group_id(0) * TILE, first = start + place_in_tile();
  Runs runs[ROWS];
  const uint left = load_tile(given, count, start, runs);
  uint own = 0;
  UNROLLED for (uint r = 0; r < ROWS; ++r) {
    UNROLLED for (uint k = 0; k < RUN; ++k) own += r * ROW + k < left && passes_in(given, &runs[r], first + r * ROW, k);
  }
  const uint total = work_group_reduce_add(own);
  if (get_local_id(0) == 0) totals[get_group_id(0)] = total;
}
#endif

GROUP_KERNEL void copy_tiles(INPUTS, ulong tile_size, global Value* out, ulong room, global ulong* kept, global Carry* carries) {
  GATHER_INPUTS;
  local Value packed[WARPS][ROWS * ROW];
  local uint warp_totals[WARPS];
  local ulong tile_carry;
  TAKE_TILE;
  const uint lane = get_sub_group_local_id(), own_warp = get_sub_group_id();
  Runs runs[ROWS];
  const uint left = load_tile(given, count, tile * TILE, runs);
  const uint warp_total = pack_rows(given, runs, tile * TILE + place_in_tile(), left, packed[own_warp]);
  if (lane == 0) warp_totals[own_warp] = warp_total;
  barrier(CLK_LOCAL_MEM_FENCE);

  uint before_warp = 0, tile_total = 0;
  UNROLLED for (uint warp = 0; warp < WARPS; ++warp) {
    if (warp == own_warp) before_warp = tile_total;
    tile_total += warp_totals[warp];
  }
  if (own_warp == 0) {
    const ulong carry = carry_into(carries, tile, tile_total);
    if (lane == 0) tile_carry = carry;
    if (lane == 0 && count - tile * TILE <= TILE) *kept = carry + tile_total;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const ulong start = tile_carry + before_warp;
  const uint size = min((ulong)warp_total, sub_sat(room, start));
  out += min(start, room);
  // Each lane keeps to one place in a line of LANES values, so that a store touches few sectors.
  uint i = (lane - (uint)start) % LANES;
  if (lane >= start % LANES) {
    if (i < size) out[i] = packed[own_warp][i];
    i += LANES;
  }
  for (; i + 3 * LANES < size; i += 4 * LANES) {
    Value values[4];
    UNROLLED for (uint k = 0; k < 4; ++k) values[k] = packed[own_warp][i + k * LANES];
    UNROLLED for (uint k = 0; k < 4; ++k) out[i + k * LANES] = values[k];
  }
  for (; i < size; i += LANES) out[i] = packed[own_warp][i];
}
