#pragma once

// Device-side enqueue. A kernel only records its requests; the runtime reads them when the launch
// has ended and carries them out. core/builtins/enqueue.cl writes what this file describes.

#include "module/layout.hpp"

#ifdef __cplusplus
namespace koine::module {
#endif

/// The start of the enqueue buffer. Requests follow it, each a whole number of 8-byte words.
KOINE_STRUCT(EnqueueHeader) {
  /// A request adds its length and is written if it fits. The first that does not fit writes a
  /// length of 0, if there is room for that.
  uint64_t words_asked;
  uint64_t capacity;  ///< In words, after this header.
  /// The last event handed out. Events are numbered from 1 and never reused, so the runtime keeps
  /// this until the host's launch and all its descendants are done.
  uint64_t last_event;
  uint32_t largest_group;  ///< That every one of `Module::children` can have.
  uint32_t preferred_multiple;
};

KOINE_ENUM(RequestKind){
    /// Launches `Module::children[subject]`. The payload begins with the size in bytes of each of
    /// its `local` parameters.
    launch,
    marker,
    /// Sets the user event `event` to the status `subject`: 0 is complete, below 0 an error.
    set_status,
    /// As `launch`, on one work-item, once the one event waited for is complete. The runtime first
    /// replaces the payload's first two words with that event's nanoseconds from its start to its
    /// end, and from its start until its descendants were done too. It runs before any other
    /// command that waits for the event.
    profile,
};

/// After it come the payload's words, then one word for each event to wait for.
KOINE_STRUCT(EnqueueRequest) {
  uint32_t words;  ///< Of the whole request.
  RequestKind kind;
  int32_t subject;
  uint32_t wait_count;
  uint32_t ticket;  ///< Of the launch that asks: see `Slot::Source::ticket`.
  uint32_t event;   ///< Completes with the work and its descendants; 0 if none is wanted.
  uint32_t work_dim;
  KOINE_ARRAY(uint32_t, local_size, 3);  ///< All 0 where the runtime is to choose.
  KOINE_ARRAY(uint64_t, offset, 3);
  KOINE_ARRAY(uint64_t, global_size, 3);
};

/// If a module has a child for `profile` requests, a table of u64 follows the enqueue buffer's
/// `capacity`, so that a kernel has the times of a complete event at once: the number of events in
/// it, then for each from the first the two times of a `profile` request, or `unknown_time` twice.
KOINE_CONSTANT(uint64_t, unknown_time, ~(uint64_t)0);

/// One launch of a child runs many regions whose groups have the same shape, as a row of hardware
/// groups in dimension 0. The child table is an array of u64: the number of regions, then for each,
/// in order, these words, a word for each of `Variant::row`, and the request's payload.
KOINE_STRUCT(ChildRow) {
  uint64_t first_hardware_group;  ///< The sum of the earlier regions' groups.
  uint64_t groups_x;              ///< Of this region; dimension 0 varies fastest.
  uint64_t groups_y;
};

#ifdef __cplusplus
/// The name of each child that carries out a `profile` request.
inline constexpr const char* profile_child_name = "koine_store_times";

}  // namespace koine::module
#endif
