// One pass of a radix sort with a group for each chunk, on GPUs whose sub-groups are warps. No group
// waits for another. Given, beyond what sort_in_series.cl is: THREADS, LANES and ITEMS.

#define TILE (THREADS * ITEMS)

#if LANES == 32
typedef uint Lanes;
#else
typedef ulong Lanes;
#endif

GROUP_KERNEL void count_digits(global const Element* in, PASS, global ulong* table) {
  GATHER_PASS;
  // A column for each lane, so that a sub-group never meets itself in one bank.
  local uint counts[DIGITS][32];
  const uint me = get_local_id(0);
  for (uint i = me; i < DIGITS * 32; i += THREADS) counts[i / 32][i % 32] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const ulong end = min((get_group_id(0) + 1) * chunk_size, count);
  ulong start = get_group_id(0) * chunk_size;
  for (; start + TILE <= end; start += TILE) {
    Element items[ITEMS];
    UNROLLED for (uint k = 0; k < ITEMS; ++k) items[k] = in[start + k * THREADS + me];
    UNROLLED for (uint k = 0; k < ITEMS; ++k) atomic_inc(&counts[digit_of(pass, items[k])][me % 32]);
  }
  for (ulong i = start + me; i < end; i += THREADS) atomic_inc(&counts[digit_of(pass, in[i])][me % 32]);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (me >= DIGITS) return;
  ulong total = 0;
  for (uint column = 0; column < 32; ++column) total += counts[me][(column + me) % 32];
  table[me * get_num_groups(0) + get_group_id(0)] = total;
}

typedef struct {
  union {
    Element elements[TILE];
    Carried values[HAS_VALUES ? TILE : 1];
    Lanes peers[WARPS][DIGITS];
  };
  uint counts[WARPS][DIGITS];  ///< Then where each sub-group's elements with a digit begin in the tile.
  ulong shifts[DIGITS];        ///< From a place in the sorted tile to its place in the output.
} Shared;

/// How many of the sub-group's elements with this digit came before this one. The lanes that have
/// the digit find each other through local memory, which is faster than a ballot for each bit.
uint rank_in_warp(local Shared* shared, uint digit) {
  const Lanes own = (Lanes)1 << get_sub_group_local_id();
  local Lanes* meeting = &shared->peers[get_sub_group_id()][digit];
  atom_or(meeting, own);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  const Lanes peers = *meeting;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  const uint last = LANES - 1 - clz(peers);
  uint before = 0;
  if (get_sub_group_local_id() == last) {
    before = atomic_add(&shared->counts[get_sub_group_id()][digit], (uint)popcount(peers));
    *meeting = 0;
  }
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  return sub_group_shuffle(before, last) + popcount(peers & (own - 1));
}

/// Sorts `size` elements in local memory, so that those with one digit are written together. Each
/// work-item takes up to `rows` of them, which is a constant.
/// `next` is where the next element goes whose digit is this work-item's number.
__attribute__((always_inline)) void scatter_tile(local Shared* shared, global const Element* in, uint rows, uint size, Pass pass,
                  ulong* next, global Element* out, global const Carried* values_in, global Carried* values_out) {
  const uint me = get_local_id(0), warp = get_sub_group_id();
  const uint first = warp * LANES * rows + get_sub_group_local_id();
  Element items[ITEMS];
  uint places[ITEMS];
  UNROLLED for (uint k = 0; k < rows; ++k) items[k] = in[min(first + k * LANES, size == TILE ? UINT_MAX : size - 1)];
  UNROLLED for (uint digit = get_sub_group_local_id(); digit < DIGITS; digit += LANES) {
    shared->counts[warp][digit] = 0;
    shared->peers[warp][digit] = 0;
  }
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  // What lies beyond the end takes the last digit, and so stays last.
#define DIGIT(k) (size == TILE || first + k * LANES < size ? digit_of(pass, items[k]) : DIGITS - 1)
  UNROLLED for (uint k = 0; k < rows; ++k) places[k] = rank_in_warp(shared, DIGIT(k));
  barrier(CLK_LOCAL_MEM_FENCE);

  uint counts[WARPS], total = 0;
  UNROLLED for (uint w = 0; w < WARPS; ++w) total += counts[w] = me < DIGITS ? shared->counts[w][me] : 0;
  uint start = work_group_scan_exclusive_add(total);
  if (me < DIGITS) {
    shared->shifts[me] = *next - start;
    *next += total;
    UNROLLED for (uint w = 0; w < WARPS; ++w) {
      shared->counts[w][me] = start;
      start += counts[w];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  UNROLLED for (uint k = 0; k < rows; ++k) {
    places[k] += shared->counts[warp][DIGIT(k)];
    shared->elements[places[k]] = items[k];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint digits[ITEMS];
  UNROLLED for (uint k = 0; k < rows; ++k) {
    const uint place = k * THREADS + me;
    const Element x = shared->elements[place];
    digits[k] = digit_of(pass, x);
    if (size == TILE || place < size) out[shared->shifts[digits[k]] + place] = x;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!HAS_VALUES) return;

  UNROLLED for (uint k = 0; k < rows; ++k) {
    if (size == TILE || first + k * LANES < size) shared->values[places[k]] = values_in[first + k * LANES];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (uint k = 0; k < rows; ++k) {
    const uint place = k * THREADS + me;
    if (size == TILE || place < size) values_out[shared->shifts[digits[k]] + place] = shared->values[place];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

GROUP_KERNEL void scatter(global const Element* restrict in, PASS, global const ulong* table, global Element* restrict out,
                          global const Carried* restrict values_in, global Carried* restrict values_out) {
  GATHER_PASS;
  local Shared shared;
  const uint me = get_local_id(0);
  ulong next = me < DIGITS ? table[me * get_num_groups(0) + get_group_id(0)] : 0;
  const ulong end = min((get_group_id(0) + 1) * chunk_size, count);
  ulong start = get_group_id(0) * chunk_size;
  for (; start + TILE <= end; start += TILE) {
    scatter_tile(&shared, in + start, ITEMS, TILE, pass, &next, out, values_in + start, values_out);
  }
  // The rest goes in smaller tiles, since compiling a second one of full size would double the build.
  const uint rows = (ITEMS + 3) / 4;
  for (; start < end; start += THREADS * rows) {
    const uint size = min(end - start, (ulong)(THREADS * rows));
    scatter_tile(&shared, in + start, rows, size, pass, &next, out, values_in + start, values_out);
  }
}
