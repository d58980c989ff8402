#pragma once

#include <cstdint>
#include <koine/range.hpp>

namespace koine::detail {

using Sizes = Range::Sizes;

/// What a device allows one kernel.
struct LaunchLimits {
  std::uint64_t max_group_size = 1;        ///< That Koine may choose.
  std::uint64_t largest_group_to_try = 1;  ///< That the user may ask for.
  std::uint64_t preferred_multiple = 1;
  Sizes max_group_shape{};
  Sizes max_groups{};
  Sizes max_items{};
  std::uint64_t max_total_groups = 1;
  std::uint64_t compute_units = 1;
  bool is_cpu = false;
  /// A group may be deeper than `max_group_shape`: see `module::Slot::Source::group_rows`.
  bool folds_groups = false;
  /// Launches are checked for races, which are seen only within one launch of the driver's.
  bool is_watched = false;
};

}  // namespace koine::detail
