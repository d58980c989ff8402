// A radix sort that counts the digits of all passes at once. In each pass, a tile then finds its
// place by looking back at the tiles before it, so the keys are read once a pass and not twice.
//
// `totals` has a row for each pass: DIGITS counts and a ticket counter. `progress` has DIGITS words
// for each tile. All are zero at first.

#define MOST_PASSES sizeof(Bits)
#define TOTALS_ROW (DIGITS + 1)
/// Lanes that count in different columns never meet in one bank.
#define COLUMNS (THREADS / 8 / MOST_PASSES < 32 ? THREADS / 8 / MOST_PASSES : 32)

void count_key(local uint (*counts)[DIGITS][COLUMNS], Pass pass, uint pass_count, Element x) {
  const Bits bits = bits_of(pass, x);
  UNROLLED for (uint p = 0; p < MOST_PASSES; ++p) {
    const uint digit = (uint)(bits >> 8 * p) & (p + 1 == pass_count ? pass.mask : DIGITS - 1);
    if (p < pass_count) atomic_inc(&counts[p][digit][get_local_id(0) % COLUMNS]);
  }
}

/// `shift` is that of the first pass, and `mask` that of the last. It also copies the keys to
/// `copy`, unless that is null.
GROUP_KERNEL void count_all_digits(global const Element* restrict in, PASS, uint pass_count, global atomic_ulong* totals,
                                   global Element* restrict copy) {
  GATHER_PASS;
  local uint counts[MOST_PASSES][DIGITS][COLUMNS];
  const uint me = get_local_id(0);
  for (uint i = me; i < pass_count * DIGITS * COLUMNS; i += THREADS) ((local uint*)counts)[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const ulong end = min((get_group_id(0) + 1) * chunk_size, count);
  ulong start = get_group_id(0) * chunk_size;
  for (; start + TILE <= end; start += TILE) {
    Element items[ITEMS];
    UNROLLED for (uint k = 0; k < ITEMS; ++k) items[k] = in[start + k * THREADS + me];
    UNROLLED for (uint k = 0; k < ITEMS; ++k) count_key(counts, pass, pass_count, items[k]);
    if (copy == 0) continue;
    UNROLLED for (uint k = 0; k < ITEMS; ++k) copy[start + k * THREADS + me] = items[k];
  }
  for (ulong i = start + me; i < end; i += THREADS) {
    count_key(counts, pass, pass_count, in[i]);
    if (copy != 0) copy[i] = in[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint i = me; i < pass_count * DIGITS; i += THREADS) {
    ulong total = 0;
    for (uint column = 0; column < COLUMNS; ++column) total += counts[i / DIGITS][i % DIGITS][(column + me) % COLUMNS];
    atomic_fetch_add_explicit(totals + i / DIGITS * TOTALS_ROW + i % DIGITS, total, memory_order_relaxed);
  }
}

/// A word of `progress` is a count, below a byte of `2 * pass + State`. So what earlier passes left
/// there reads as pending.
struct Cursor {
  global atomic_ulong* own;
  uint pass_number;
  bool is_first;
  ulong first_place;  ///< Of the digit in the output; only the first tile knows it.
};

void publish_total(const Cursor* cursor, enum State state, ulong total) {
  atomic_store_explicit(cursor->own, (ulong)(2 * cursor->pass_number + state) << 56 | total, memory_order_relaxed);
}

void announce(Cursor* cursor, uint total) {
  publish_total(cursor, cursor->is_first ? RUNNING_TOTAL : OWN_TOTAL, cursor->first_place + total);
}

ulong claim(Cursor* cursor, uint total) {
  if (cursor->is_first) return cursor->first_place;
  ulong before = 0;
  global atomic_ulong* earlier = cursor->own - DIGITS;
  for (int state = PENDING; state != RUNNING_TOTAL;) {
    const ulong word = atomic_load_explicit(earlier, memory_order_relaxed);
    state = (int)(word >> 56) - 2 * (int)cursor->pass_number;
    if (state <= PENDING) continue;
    before += word << 8 >> 8;
    earlier -= DIGITS;
  }
  publish_total(cursor, RUNNING_TOTAL, before + total);
  return before;
}

GROUP_KERNEL void sweep(global const Element* restrict in, PASS, uint pass_number, global atomic_ulong* totals,
                        global atomic_ulong* progress, global Element* restrict out,
                        global const Carried* restrict values_in, global Carried* restrict values_out) {
  GATHER_PASS;
  local Shared shared;
  local ulong ticket;
  totals += pass_number * TOTALS_ROW;
  const ulong tile = take_ticket(totals + DIGITS, &ticket);
  const uint digit = get_local_id(0) % DIGITS;
  Cursor cursor = {progress + tile * DIGITS + digit, pass_number, tile == 0, 0};
  if (tile == 0) cursor.first_place = work_group_scan_exclusive_add(atomic_load_explicit(totals + digit, memory_order_relaxed));

  const ulong full_tiles = count / TILE;
  if (tile < full_tiles) {
    scatter_tile(&shared, in + tile * TILE, ITEMS, TILE, pass, &cursor, out, values_in + tile * TILE, values_out);
  } else {
    const ulong start = full_tiles * TILE + (tile - full_tiles) * THREADS * FEW_ITEMS;
    const uint size = min(count - start, (ulong)(THREADS * FEW_ITEMS));
    scatter_tile(&shared, in + start, FEW_ITEMS, size, pass, &cursor, out, values_in + start, values_out);
  }
}
