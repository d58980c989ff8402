#pragma once

// How a range becomes drivers' launches. Nothing here touches a device.

#include <algorithm>
#include <array>
#include <cstdint>
#include <koine/range.hpp>
#include <optional>

#include "module/module.hpp"
#include "runtime/program/launch_limits.hpp"
#include "support/arithmetic.hpp"

namespace koine::detail {

/// A range with its local size settled.
struct Shape {
  std::uint32_t dimensions = 1;
  Sizes global{};
  Sizes local{};
  Sizes offset{};
  /// Work-items beyond the last whole group run in groups of one. The kernel cannot tell, and a
  /// driver that compiles for each group size does not compile for every remainder.
  bool has_single_edges = false;

  std::uint64_t items() const { return global[0] * global[1] * global[2]; }
  std::uint64_t group_size() const { return local[0] * local[1] * local[2]; }
  bool has_whole_groups() const {
    return global[0] % local[0] == 0 && global[1] % local[1] == 0 && global[2] % local[2] == 0;
  }
};

/// A box of equal groups: one launch of a driver's.
struct Region {
  Sizes first_group{};
  Sizes groups{};
  Sizes group_size{};
  Sizes enqueued_size{};  ///< What `first_group` counts in.
};

/// Throws if the kernel cannot run the range. The local size is zeros if it is yet to be chosen.
Shape checked_shape(const Range& range, const module::Kernel& kernel, const LaunchLimits& limits);

/// Checks the range, and chooses a local size if it has none.
Shape shape_for(const Range& range, const module::Kernel& kernel, const LaunchLimits& limits);

/// The shape in which the driver is given such a group.
inline Sizes folded(const Sizes& group_size, const LaunchLimits& limits) {
  const auto& [x, y, z] = group_size;
  return z <= limits.max_group_shape[2] ? group_size : Sizes{x, y * z, 1};
}

/// What the conditions of variants are tested against.
struct LaunchFacts {
  const Shape& shape;
  const LaunchLimits& limits;
  bool needs_slice_offsets =
      false;  ///< A buffer starts within the handle that the driver is given.
};

struct Fit {
  bool meets_conditions = false;
  /// The one launch of a variant that requires a whole range. Any other is given `Regions`.
  std::optional<Region> whole;
};

Fit fit_of(const module::Variant& variant, const LaunchFacts& facts);

/// The one launch of a rewritten variant, whose groups may have up to that many threads.
std::optional<Region> region_of(const module::Rewrite& rewrite, const LaunchFacts& facts,
                                std::uint64_t largest_group);

/// Cuts a shape that is not empty into regions within the limits.
class Regions {
 public:
  Regions(const Shape& shape, const std::array<bool, 3>& padded, const LaunchLimits& limits);

  /// False after the last.
  bool next(Region& region);

 private:
  const Shape& shape_;
  Sizes full_groups_{};  ///< A padded edge counts as a full group.
  Sizes edge_{};         ///< Work-items after those.
  Sizes step_{};         ///< The most groups in one region.
  Sizes position_{};     ///< Of the next region, in groups; the edge's come last.
  bool is_done_ = false;
};

}  // namespace koine::detail
