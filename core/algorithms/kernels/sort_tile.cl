// What a group does with one tile in a pass of a radix sort, on GPUs whose sub-groups are warps.
// Given, beyond what digits.cl is: THREADS, LANES and ITEMS.

#define TILE (THREADS * ITEMS)
/// The end goes in smaller tiles, since compiling a second one of full size would double the build.
#define FEW_ITEMS ((ITEMS + 3) / 4)

#if LANES == 32
typedef uint Lanes;
#else
typedef ulong Lanes;
#endif

/// Where a tile's elements go. The first DIGITS work-items each have one, for the digit of their
/// number. They announce how many elements have it as early as they can, and then claim the room.
typedef struct Cursor Cursor;
void announce(Cursor* cursor, uint total);
ulong claim(Cursor* cursor, uint total);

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
__attribute__((always_inline)) void scatter_tile(local Shared* shared, global const Element* in, uint rows, uint size, Pass pass,
                  Cursor* cursor, global Element* out, global const Carried* values_in, global Carried* values_out) {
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
  if (me < DIGITS) announce(cursor, total);
  const uint start = work_group_scan_exclusive_add(total);
  if (me < DIGITS) {
    uint next = start;
    UNROLLED for (uint w = 0; w < WARPS; ++w) {
      shared->counts[w][me] = next;
      next += counts[w];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  UNROLLED for (uint k = 0; k < rows; ++k) {
    places[k] += shared->counts[warp][DIGIT(k)];
    shared->elements[places[k]] = items[k];
  }
  if (me < DIGITS) shared->shifts[me] = claim(cursor, total) - start;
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
