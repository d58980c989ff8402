#pragma once

// Device-side enqueue. A kernel only records its requests; the runtime reads them when the launch
// has ended and carries them out. core/builtins/enqueue.cl writes what this file describes.

#include <array>
#include <cstdint>
#include <string_view>

namespace koine::module {

/// The start of the enqueue buffer. Requests follow it, each a whole number of 8-byte words.
struct EnqueueHeader {
  /// A request adds its length and is written if it fits. The first that does not fit writes a
  /// length of 0, if there is room for that.
  std::uint64_t words_asked = 0;
  std::uint64_t capacity = 0;  ///< In words, after this header.
  /// The last event handed out. Events are numbered from 1 and never reused, so the runtime keeps
  /// this until the host's launch and all its descendants are done.
  std::uint64_t last_event = 0;
  std::uint32_t largest_group = 0;  ///< That every one of `Module::children` can have.
  std::uint32_t preferred_multiple = 0;
};

/// After it come the payload's words, then one word for each event to wait for.
struct EnqueueRequest {
  enum class Kind : std::uint32_t {
    /// Launches `Module::children[subject]`. The payload begins with the size in bytes of each of
    /// its `local` parameters.
    kernel,
    marker,
    /// Sets the user event `event` to the status `subject`: 0 is complete, below 0 an error.
    set_status,
    /// As `kernel`, on one work-item, once the one event waited for is complete. The runtime first
    /// replaces the payload's first two words with that event's nanoseconds from its start to its
    /// end, and from its start until its descendants were done too. It runs before any other
    /// command that waits for the event.
    profile,
  };

  std::uint32_t words = 0;  ///< Of the whole request.
  Kind kind = Kind::kernel;
  std::int32_t subject = 0;
  std::uint32_t wait_count = 0;
  std::uint32_t ticket = 0;  ///< Of the launch that asks: see `Slot::Source::ticket`.
  std::uint32_t event = 0;   ///< Completes with the work and its descendants; 0 if none is wanted.
  std::uint32_t work_dim = 0;
  std::array<std::uint32_t, 3> local_size{};  ///< All 0 where the runtime is to choose.
  std::array<std::uint64_t, 3> offset{};
  std::array<std::uint64_t, 3> global_size{};
};

/// The name of each child that carries out a `profile` request. If a module has one, a table of u64
/// follows the enqueue buffer's `capacity`, so that a kernel has the times of a complete event at
/// once: the number of events in it, then for each from the first the two times of a `profile`
/// request, or `unknown_time` twice.
inline constexpr std::string_view profile_child_name = "koine_store_times";
inline constexpr std::uint64_t unknown_time = UINT64_MAX;

/// One launch of a child runs many regions whose groups have the same shape, as a row of hardware
/// groups in dimension 0. The child table is an array of u64: the number of regions, then for each,
/// in order, these words, a word for each of `Variant::row`, and the request's payload.
struct ChildRow {
  std::uint64_t first_hardware_group = 0;  ///< The sum of the earlier regions' groups.
  std::uint64_t groups_x = 0;              ///< Of this region; dimension 0 varies fastest.
  std::uint64_t groups_y = 0;
};

}  // namespace koine::module
