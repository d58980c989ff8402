#pragma once

// What the runtime tells the optimiser, and what it remembers of the outcome.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace koine::module {

/// Something that is true of a launch.
struct Fact {
  enum class Kind : std::uint8_t {
    least_items,   ///< The range has at least `value` work-items.
    global_size,   ///< It is `value` in dimension `index`, as is the next.
    local_size,    ///< Of every group, so it divides the range.
    integer,       ///< Argument `index` has the bits `value`.
    aligned,       ///< Argument `index` is a buffer that starts at a multiple of `widest_access`.
    unshared,      ///< Its memory overlaps no other argument's.
    buffer_size,   ///< It has `value` bytes, which is at most `largest_counters`.
    image_format,  ///< It is an image, and `value` is its `PixelFormat`.
  };

  Kind kind = Kind::least_items;
  std::uint32_t index = 0;
  std::uint64_t value = 0;

  bool operator==(const Fact&) const = default;
};

/// What is in an `ImageShape` besides its sizes.
struct PixelFormat {
  std::uint16_t channel_order = 0;
  std::uint16_t channel_type = 0;
  std::uint16_t pixel_size = 0;
  std::uint16_t has_point_texture = 0;
};

/// The bytes that one instruction of a GPU can load or store.
inline constexpr std::uint64_t widest_access = 16;
/// The most bytes of counters that a group keeps in local memory.
inline constexpr std::uint64_t largest_counters = 16 << 10;

/// Asks for the rewrites of one kernel, for the launches of which all the facts are true.
struct Specialization {
  std::string kernel;
  std::vector<Fact> facts;
};

/// Which variant was the fastest where the facts held.
struct Verdict {
  std::vector<Fact> facts;
  std::optional<std::uint32_t> winner;     ///< An index into `Module::rewrites`; unset for none.
  std::uint32_t speed_percent = 100;       ///< Of the plain variant's speed.
  std::uint64_t nanoseconds_a_launch = 0;  ///< Of the plain variant, roughly.
  bool is_final = false;                   ///< Otherwise some variants have yet to be timed.
};

/// Those of one kernel on one device.
struct Verdicts {
  std::vector<Verdict> all;
};

}  // namespace koine::module
