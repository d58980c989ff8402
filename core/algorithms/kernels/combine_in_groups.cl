// Reduce and scan with a group for each tile, on GPUs whose sub-groups are warps.
// Given, beyond what combine_in_series.cl is: THREADS, LANES, RUN, ROWS and LOOKS_BACK.
//
// A sub-group owns ROWS consecutive rows of its tile, and in each row a lane owns a run of RUN
// consecutive elements. So every access is wide and coalesced, and values keep their order.

#define WARPS (THREADS / LANES)
#define ROW (LANES * RUN)
#define TILE (THREADS * ROWS * RUN)
#define WORDS ((sizeof(Value) + 3) / 4)
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(THREADS, 1, 1)))
#define UNROLLED _Pragma("unroll")

/// The largest power of two, up to 16, that divides the size of a run.
#define RUN_ALIGNMENT(Type) ((RUN * sizeof(Type) | 16) & -(RUN * sizeof(Type) | 16))
typedef struct __attribute__((aligned(RUN_ALIGNMENT(Element)))) {
  Element at[RUN];
} Elements;
typedef struct __attribute__((aligned(RUN_ALIGNMENT(Value)))) {
  Value at[RUN];
} Values;

typedef union {
  Value value;
  uint words[WORDS];
} Words;

Value rotated(Value x, int distance) {
  Words parts = {x};
  UNROLLED for (uint w = 0; w < WORDS; ++w) parts.words[w] = sub_group_rotate(parts.words[w], distance);
  return parts.value;
}

Value of_lane(Value x, uint lane) {
  Words parts = {x};
  UNROLLED for (uint w = 0; w < WORDS; ++w) parts.words[w] = sub_group_broadcast(parts.words[w], lane);
  return parts.value;
}

/// All lanes' values combined, in lane 0 only.
Value reduce_lanes(Value x) {
  UNROLLED for (int distance = 1; distance < LANES; distance *= 2) x = combine(x, rotated(x, distance));
  return x;
}

Value scan_lanes(Value x) {
  UNROLLED for (int distance = 1; distance < LANES; distance *= 2) {
    const Value earlier = rotated(x, -distance);
    if (get_sub_group_local_id() >= distance) x = combine(earlier, x);
  }
  return x;
}

/// Where this work-item's run begins in the first of its rows.
uint place_in_tile(void) { return get_sub_group_id() * ROWS * ROW + get_sub_group_local_id() * RUN; }

/// How many elements there are from `first` on, as far as a tile needs to know. Each is then tested
/// against a constant, which keeps the code for the last tile small.
uint elements_from(ulong first, ulong count) { return min(sub_sat(count, first), (ulong)TILE); }

void load_rows(global const Element* in, ulong count, ulong start, Values* rows) {
  const ulong first = start + place_in_tile();
  if (count - start >= TILE && (size_t)in % __alignof__(Elements) == 0) {
    Elements runs[ROWS];
    UNROLLED for (uint r = 0; r < ROWS; ++r) runs[r] = *(global const Elements*)(in + first + r * ROW);
    UNROLLED for (uint r = 0; r < ROWS; ++r) {
      UNROLLED for (uint k = 0; k < RUN; ++k) rows[r].at[k] = value_of(runs[r].at[k], first + r * ROW + k);
    }
    return;
  }
  const uint left = elements_from(first, count);
  in += first;
  UNROLLED for (uint r = 0; r < ROWS; ++r) {
    UNROLLED for (uint k = 0; k < RUN; ++k) {
      const uint i = r * ROW + k;
      rows[r].at[k] = i < left ? value_of(in[i], first + i) : identity();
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

Value total_of(Values run) {
  Value total = run.at[0];
  UNROLLED for (uint k = 1; k < RUN; ++k) total = combine(total, run.at[k]);
  return total;
}

GROUP_KERNEL void reduce_tiles(global const Element* in, ulong count, ulong tile_size,
                               global Value* totals) {
  local Value warp_totals[WARPS];
  Values rows[ROWS];
  load_rows(in, count, get_group_id(0) * TILE, rows);
  Value total = identity();
  UNROLLED for (uint r = 0; r < ROWS; ++r) total = combine(total, reduce_lanes(total_of(rows[r])));
  if (get_sub_group_local_id() == 0) warp_totals[get_sub_group_id()] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  UNROLLED for (uint warp = 1; warp < WARPS; ++warp) total = combine(total, warp_totals[warp]);
  totals[get_group_id(0)] = total;
}

#if LOOKS_BACK
// One pass: each tile publishes its own total, and later the total of all up to it. `carries` is a
// ticket counter and then WORDS words for each tile, all zero at first. Every word holds 32 bits of
// a value and the state that they belong to, so relaxed atomics are enough.
typedef atomic_ulong Carry;
enum State { PENDING, OWN_TOTAL, RUNNING_TOTAL };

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

/// All before this tile combined, by one sub-group. Tiles are handed out by ticket, so those that
/// it waits for are running already.
Value carry_into(global Carry* carries, ulong tile, Value own_total) {
  const uint lane = get_sub_group_local_id();
  if (lane == 0) publish(carries, tile, OWN_TOTAL, own_total);
  Value carry = identity();
  for (long window = (long)tile - LANES;; window -= LANES) {
    Value value = identity();
    enum State state = RUNNING_TOTAL;
    do {
      if (window + lane >= 0) state = peek(carries, window + lane, &value);
    } while (sub_group_any(state == PENDING));
    const uint4 complete = sub_group_ballot(state == RUNNING_TOTAL);
    const bool is_last_window = complete.x != 0 || complete.y != 0;
    if (is_last_window && lane < sub_group_ballot_find_msb(complete)) value = identity();
    carry = combine(reduce_lanes(value), carry);
    if (is_last_window) break;
  }
  if (lane == 0) publish(carries, tile, RUNNING_TOTAL, combine(carry, own_total));
  return carry;
}
#else
// No group waits for another: `carries` is what comes before each tile, or null if there is one.
typedef const Value Carry;

Value carry_into(global Carry* carries, ulong tile, Value own_total) { return carries ? carries[tile] : identity(); }
#endif

GROUP_KERNEL void scan_tiles(global const Element* in, ulong count, ulong tile_size, global Value* out,
                             global Carry* carries) {
  local Value warp_totals[WARPS], tile_carry;
#if LOOKS_BACK
  local ulong ticket;
  if (get_local_id(0) == 0) ticket = atomic_fetch_add_explicit(carries, 1UL, memory_order_relaxed);
  barrier(CLK_LOCAL_MEM_FENCE);
  const ulong tile = ticket;
#else
  const ulong tile = get_group_id(0);
#endif
  Values rows[ROWS];
  load_rows(in, count, tile * TILE, rows);

  // First within the sub-group's own rows.
  Value warp_total = identity();
  UNROLLED for (uint r = 0; r < ROWS; ++r) {
    const Value earlier = rotated(scan_lanes(total_of(rows[r])), -1);
    Value before = get_sub_group_local_id() == 0 ? warp_total : combine(warp_total, earlier);
    warp_total = combine(warp_total, of_lane(earlier, 0));
    UNROLLED for (uint k = 0; k < RUN; ++k) {
      const Value through = combine(before, rows[r].at[k]);
      rows[r].at[k] = EXCLUSIVE ? before : through;
      before = through;
    }
  }
  if (get_sub_group_local_id() == 0) warp_totals[get_sub_group_id()] = warp_total;
  barrier(CLK_LOCAL_MEM_FENCE);

  Value before_warp = identity(), tile_total = identity();
  UNROLLED for (uint warp = 0; warp < WARPS; ++warp) {
    if (warp == get_sub_group_id()) before_warp = tile_total;
    tile_total = combine(tile_total, warp_totals[warp]);
  }
  if (get_sub_group_id() == 0) {
    const Value carry = carry_into(carries, tile, tile_total);
    if (get_local_id(0) == 0) tile_carry = carry;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const Value carry = combine(tile_carry, before_warp);
  UNROLLED for (uint r = 0; r < ROWS; ++r) {
    UNROLLED for (uint k = 0; k < RUN; ++k) rows[r].at[k] = combine(carry, rows[r].at[k]);
  }
  store_rows(out, count, tile * TILE, rows);
}
