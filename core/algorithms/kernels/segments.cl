// Segments of very different lengths are balanced by cutting the input into equal blocks too.
// `reduce_blocks` gives the total of each block that lies wholly within a segment, so that
// `reduce_segments` reads less than two blocks of any segment itself.

typedef struct {
  global const void* offsets;  ///< One more than there are segments.
  bool is_wide;
  ulong segments;
  ulong count;
} Bounds;

#define SEGMENTS global const void* offsets, uint offset_size, ulong segments, ulong block_size
#define GATHER_BOUNDS const Bounds bounds = {offsets, offset_size == 8, segments, count}

/// Never beyond the input, whatever the caller gave.
ulong offset_at(Bounds bounds, ulong i) {
  return min(bounds.is_wide ? ((global const ulong*)bounds.offsets)[i] : ((global const uint*)bounds.offsets)[i], bounds.count);
}

/// `passed` offsets are at or before the block's start.
bool is_within_segment(Bounds bounds, ulong passed, ulong block_end) {
  return passed != 0 && passed <= bounds.segments && offset_at(bounds, passed) >= block_end;
}

/// The range is not empty.
Value reduce_totals(Given given, global const Value* totals, ulong first, ulong end) {
  Value total = totals[first];
  for (ulong i = first + 1; i < end; ++i) total = combine(total, totals[i]);
  return total;
}
