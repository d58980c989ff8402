// Combining the values of a sub-group's lanes, in order.

#define WORDS ((sizeof(Value) + 3) / 4)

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
Value reduce_lanes(Given given, Value x) {
  UNROLLED for (int distance = 1; distance < LANES; distance *= 2) x = combine(x, rotated(x, distance));
  return x;
}

/// The same for the first `lanes` lanes. The others' values are never combined.
Value reduce_first_lanes(Given given, Value x, uint lanes) {
  const int following = min(lanes, (uint)LANES) - get_sub_group_local_id();
  UNROLLED for (int distance = 1; distance < LANES; distance *= 2) {
    const Value later = rotated(x, distance);
    if (distance < following) x = combine(x, later);
  }
  return x;
}

/// The inclusive scan of the lanes from `first` on. The others' values are never combined.
Value scan_lanes(Given given, Value x, uint first) {
  UNROLLED for (int distance = 1; distance < LANES; distance *= 2) {
    const Value earlier = rotated(x, -distance);
    if (get_sub_group_local_id() >= first + distance) x = combine(earlier, x);
  }
  return x;
}
