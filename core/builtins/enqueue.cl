// The device's half of device-side enqueue.
// A request is carried out when its launch has ended, which is right for all three flags.
#include "module/enqueue.hpp"
#include "primitives.h"

#define HEADER ((global EnqueueHeader*)koine_enqueue_buffer())
// Mesa 22.3 cannot index `HEADER + 1` once it is cast to the type of its first member.
#define CONTENTS (koine_enqueue_buffer() + WORDS_IN(EnqueueHeader))

SUPPLIED ulong koine_new_event(void) { return koine_count(&HEADER->last_event, 1U) + 1; }

SUPPLIED bool koine_is_event(ulong event) { return event != 0 && event <= UINT_MAX; }

/// Completes `request` and appends it. `event`, unless null, receives a new event for it.
SUPPLIED int koine_submit(EnqueueRequest request, const ulong* payload, uint payload_words,
                          const ulong* waits, ulong* event) {
  if ((request.wait_count == 0) != (waits == 0)) return CLK_INVALID_EVENT_WAIT_LIST;
  for (uint i = 0; i < request.wait_count; ++i)
    if (!koine_is_event(waits[i])) return CLK_INVALID_EVENT_WAIT_LIST;

  request.words = WORDS_IN(EnqueueRequest) + payload_words + request.wait_count;
  request.ticket = koine_ticket();
  const ulong start = koine_count(&HEADER->words_asked, (uint)request.words);
  global ulong* words = CONTENTS + start;
  if (start + request.words > HEADER->capacity) {
    if (start < HEADER->capacity) *words = 0;
    return CLK_DEVICE_QUEUE_FULL;
  }

  // The new event may take the place of one that is waited for.
  for (uint i = 0; i < payload_words; ++i) words[WORDS_IN(EnqueueRequest) + i] = payload[i];
  for (uint i = 0; i < request.wait_count; ++i)
    words[WORDS_IN(EnqueueRequest) + payload_words + i] = waits[i];
  if (event != 0) request.event = *event = koine_new_event();
  *(global EnqueueRequest*)words = request;
  return CLK_SUCCESS;
}

SUPPLIED int koine_enqueue_kernel(ulong queue, uint flags, ndrange_t range, uint wait_count,
                                  ulong* waits, ulong* event, uint local_count, uint child,
                                  const ulong* payload, uint payload_words) {
  if (queue == 0) return CLK_INVALID_QUEUE;
  if (range.workDimension < 1 || range.workDimension > 3) return CLK_INVALID_NDRANGE;
  for (uint i = 0; i < local_count; ++i)
    if (payload[i] == 0) return CLK_INVALID_ARG_SIZE;

  EnqueueRequest request = {
      .kind = launch, .subject = child, .wait_count = wait_count, .work_dim = range.workDimension};
  const bool has_local_size = range.localWorkSize[0] != 0;
  ulong group_size = 1;
#pragma unroll
  for (uint d = 0; d < 3; ++d) {
    const bool is_used = d < range.workDimension;
    request.offset[d] = is_used ? range.globalWorkOffset[d] : 0;
    request.global_size[d] = is_used ? range.globalWorkSize[d] : 1;
    if (!has_local_size) continue;
    const ulong size = is_used ? range.localWorkSize[d] : 1;
    group_size *= min(size, 1UL << 20);
    request.local_size[d] = size;
  }
  if (group_size == 0 || group_size > HEADER->largest_group) return CLK_INVALID_NDRANGE;
  return koine_submit(request, payload, payload_words, waits, event);
}

SUPPLIED int enqueue_marker(ulong queue, uint wait_count, const ulong* waits, ulong* event) {
  if (queue == 0) return CLK_INVALID_QUEUE;
  if (wait_count == 0) return CLK_INVALID_EVENT_WAIT_LIST;
  return koine_submit((EnqueueRequest){.kind = marker, .wait_count = wait_count}, 0, 0, waits,
                      event);
}

SUPPLIED int koine_capture_profile(ulong event, int name, global ulong* times, uint child,
                                   const ulong* payload, uint payload_words) {
  const global ulong* table = CONTENTS + HEADER->capacity;
  if (event != 0 && event <= table[0] && table[2 * event] != unknown_time) {
    times[0] = table[2 * event - 1];
    times[1] = table[2 * event];
    return CLK_SUCCESS;
  }
  EnqueueRequest request = {.kind = profile, .subject = child, .wait_count = 1, .work_dim = 1};
  // In the initialiser, these would crash Mesa 22.3.
  request.global_size[0] = request.global_size[1] = request.global_size[2] = 1;
  return koine_submit(request, payload, payload_words, &event, 0);
}

SUPPLIED void set_user_event_status(ulong event, int status) {
  koine_submit((EnqueueRequest){.kind = set_status, .subject = status, .event = event}, 0, 0, 0, 0);
}

SUPPLIED clk_event_t create_user_event(void) { return AS(clk_event_t, koine_new_event()); }
SUPPLIED bool is_valid_event(ulong event) { return koine_is_event(event); }

// Events last until the host's launch is complete.
SUPPLIED void retain_event(ulong event) {}
SUPPLIED void release_event(ulong event) {}

SUPPLIED queue_t get_default_queue(void) { return AS(queue_t, 1UL); }

#define DEFINE_RANGES(dimensions, Sizes, AT)                                                      \
  SUPPLIED ndrange_t ndrange_##dimensions##D(Sizes global_size) {                                 \
    ndrange_t range = {dimensions};                                                               \
    for (uint d = 0; d < dimensions; ++d) range.globalWorkSize[d] = AT(global_size);              \
    return range;                                                                                 \
  }                                                                                               \
  SUPPLIED ndrange_t ndrange_##dimensions##D(Sizes global_size, Sizes local_size) {               \
    ndrange_t range = ndrange_##dimensions##D(global_size);                                       \
    for (uint d = 0; d < dimensions; ++d) range.localWorkSize[d] = AT(local_size);                \
    return range;                                                                                 \
  }                                                                                               \
  SUPPLIED ndrange_t ndrange_##dimensions##D(Sizes offset, Sizes global_size, Sizes local_size) { \
    ndrange_t range = ndrange_##dimensions##D(global_size, local_size);                           \
    for (uint d = 0; d < dimensions; ++d) range.globalWorkOffset[d] = AT(offset);                 \
    return range;                                                                                 \
  }
#define ITSELF(size) size
#define ELEMENT(sizes) sizes[d]
DEFINE_RANGES(1, size_t, ITSELF)
DEFINE_RANGES(2, const size_t*, ELEMENT)
DEFINE_RANGES(3, const size_t*, ELEMENT)

SUPPLIED uint koine_get_kernel_work_group_size(void) { return HEADER->largest_group; }

SUPPLIED uint koine_get_kernel_preferred_work_group_size_multiple(void) {
  return HEADER->preferred_multiple;
}

SUPPLIED uint koine_group_size_of(ndrange_t range) {
  uint size = 1;
  for (uint d = 0; d < range.workDimension; ++d) size *= max((uint)range.localWorkSize[d], 1u);
  return size;
}

SUPPLIED uint koine_get_kernel_max_sub_group_size_for_ndrange(ndrange_t range) {
  return koine_lane_count();
}

SUPPLIED uint koine_get_kernel_sub_group_count_for_ndrange(ndrange_t range) {
  return (koine_group_size_of(range) + koine_lane_count() - 1) / koine_lane_count();
}

/// The last row of a child table whose region starts at or before this hardware group.
SUPPLIED const global ulong* koine_child_row(const global ulong* table, uint row_words,
                                             uint group) {
  const global ulong* rows = table + 1;
  _Static_assert(WORD_OF(ChildRow, first_hardware_group) == 0, "a row is found by its first word");
  uint low = 0, count = table[0];
  // Children of one size are usual, and then the row needs no search.
  if (count > 1) {
    const uint guess = min(group / (uint)rows[row_words], count - 1);
    const global ulong* row = rows + (ulong)guess * row_words;
    if (row[0] <= group && (guess == count - 1 || group < row[row_words])) return row;
  }
  while (count > 1) {
    const uint step = count / 2;
    if (rows[(ulong)(low + step) * row_words] <= group) low += step;
    count -= step;
  }
  return rows + (ulong)low * row_words;
}
