// A segmented reduction in which sub-groups work alone. A block's size is a power of two.

/// One lane reduces a segment of up to this many elements.
#define SHORT_SEGMENT 16

ulong warp_number(void) { return get_group_id(0) * WARPS + get_sub_group_id(); }

/// A bit for each lane. A ballot counts only the lanes that are there, so they meet first.
ulong lanes_with(bool vote) {
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  const uint4 ballot = sub_group_ballot(vote);
  return upsample(ballot.y, ballot.x);
}

/// In lane 0 only. The range is not empty. Its rows begin at a multiple of RUN, so that the loads are
/// wide wherever it lies.
Value reduce_range(Given given, ulong count, ulong first, ulong end) {
  Value total = identity();
  for (ulong start = first / RUN * RUN; start < end; start += ROWS * ROW) {
    const Value part = reduce_some_rows(given, count, start, sub_sat(first, start), min(end - start, (ulong)(ROWS * ROW)));
    if (get_sub_group_local_id() == 0) total = start <= first ? part : combine(total, part);
  }
  return total;
}

/// How many offsets are at or before `place`. Each step narrows the search by a factor of LANES.
ulong offsets_passed(Bounds bounds, ulong place) {
  ulong passed = 0;
  for (ulong end = bounds.segments + 1; passed < end;) {
    const ulong step = (end - passed + LANES - 1) / LANES, probe = passed + get_sub_group_local_id() * step;
    const uint hits = popcount(lanes_with(probe < end && offset_at(bounds, probe) <= place));
    if (hits == 0) break;
    end = min(end, passed + hits * step);
    passed += (hits - 1) * step + 1;
  }
  return passed;
}

GROUP_KERNEL void reduce_blocks(INPUTS, SEGMENTS, ulong each, global Value* totals) {
  GATHER_INPUTS;
  GATHER_BOUNDS;
  const ulong start = warp_number() * block_size, end = start + block_size;
  if (end > count || !is_within_segment(bounds, offsets_passed(bounds, start), end)) return;
  const Value total = reduce_range(given, count, start, end);
  if (get_sub_group_local_id() == 0) totals[warp_number()] = total;
}

/// In lane 0 only. The range is not empty.
Value reduce_totals_in_lanes(Given given, global const Value* totals, ulong first, ulong end) {
  const ulong each = (end - first + LANES - 1) / LANES, start = first + get_sub_group_local_id() * each;
  const Value own = start < end ? reduce_totals(given, totals, start, min(start + each, end)) : identity();
  return reduce_first_lanes(given, own, popcount(lanes_with(start < end)));
}

/// In lane 0 only: its head, its whole blocks and its tail, as far as it has those.
Value reduce_segment(Given given, ulong count, global const Value* totals, ulong block_size, ulong first, ulong end) {
  const uint shift = ctz(block_size);
  const ulong head_end = (first + block_size - 1) & -block_size, tail = end & -block_size;
  Value total = identity();
  _Pragma("nounroll") for (ulong at = first; at < end;) {
    const ulong until = head_end >= tail || at == tail ? end : at == head_end ? tail : head_end;
    const Value part = head_end < tail && at == head_end ? reduce_totals_in_lanes(given, totals, at >> shift, until >> shift)
                                                         : reduce_range(given, count, at, until);
    if (get_sub_group_local_id() == 0) total = at == first ? part : combine(total, part);
    at = until;
  }
  return total;
}

/// A sub-group takes `each` segments, at most one for each lane.
GROUP_KERNEL void reduce_segments(INPUTS, SEGMENTS, ulong each, global const Value* totals, global Value* out) {
  GATHER_INPUTS;
  GATHER_BOUNDS;
  const uint lane = get_sub_group_local_id();
  const ulong segment = warp_number() * each + lane;
  const bool has_segment = lane < each && segment < segments;
  const ulong first = has_segment ? offset_at(bounds, segment) : 0;
  const ulong end = has_segment ? max(first, offset_at(bounds, segment + 1)) : 0;

  const bool is_long = end - first > SHORT_SEGMENT;
  Value total = identity();
  if (first < end && !is_long) {
    total = value_at(given, first);
    for (ulong i = first + 1; i < end; ++i) total = combine(total, value_at(given, i));
  }
  for (ulong waiting = lanes_with(is_long); waiting != 0; waiting &= waiting - 1) {
    const uint owner = ctz(waiting);
    const Value part = of_lane(reduce_segment(given, count, totals, block_size, sub_group_broadcast(first, owner),
                                              sub_group_broadcast(end, owner)), 0);
    if (lane == owner) total = part;
  }
  if (has_segment) out[segment] = first < end ? with_identity(total) : total;
}
