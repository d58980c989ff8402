// One pass of a radix sort with a group for each chunk, as in sort_in_series.cl. No group waits for
// another.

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

struct Cursor {
  ulong next;
};

void announce(Cursor* cursor, uint total) {}

ulong claim(Cursor* cursor, uint total) {
  cursor->next += total;
  return cursor->next - total;
}

GROUP_KERNEL void scatter(global const Element* restrict in, PASS, global const ulong* table, global Element* restrict out,
                          global const Carried* restrict values_in, global Carried* restrict values_out) {
  GATHER_PASS;
  local Shared shared;
  const uint me = get_local_id(0);
  Cursor cursor = {me < DIGITS ? table[me * get_num_groups(0) + get_group_id(0)] : 0};
  const ulong end = min((get_group_id(0) + 1) * chunk_size, count);
  ulong start = get_group_id(0) * chunk_size;
  for (; start + TILE <= end; start += TILE) {
    scatter_tile(&shared, in + start, ITEMS, TILE, pass, &cursor, out, values_in + start, values_out);
  }
  for (; start < end; start += THREADS * FEW_ITEMS) {
    const uint size = min(end - start, (ulong)(THREADS * FEW_ITEMS));
    scatter_tile(&shared, in + start, FEW_ITEMS, size, pass, &cursor, out, values_in + start, values_out);
  }
}
