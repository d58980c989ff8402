#include "runtime/command/plan.hpp"

#include <bit>

#include "runtime/base/internals.hpp"
#include "support/arithmetic.hpp"
#include "support/text.hpp"

namespace koine::detail {
namespace {

std::string spelled_sizes(const Sizes& sizes, std::uint32_t dimensions = 3) {
  return joined(std::span{sizes}.first(dimensions), " x ",
                [](std::uint64_t size) { return std::to_string(size); });
}

/// Work-items in a group: as many as suit the device, but few enough to keep all of it busy.
std::uint64_t group_budget(const Shape& shape, const LaunchLimits& limits) {
  const std::uint64_t share = shape.items() / (limits.compute_units * (limits.is_cpu ? 4 : 2));
  const std::uint64_t warp = std::clamp<std::uint64_t>(limits.preferred_multiple, 32, 64);
  const std::uint64_t wanted = limits.is_cpu ? std::clamp<std::uint64_t>(share, 1, 1024)
                                             : std::clamp<std::uint64_t>(share, warp, 256);
  return std::bit_floor(std::min(wanted, limits.max_group_size));
}

/// For a kernel that can tell its groups apart, and so may assume that they are all alike.
Sizes dividing_local_size(const Shape& shape, const LaunchLimits& limits) {
  Sizes local{};
  std::uint64_t budget = std::min<std::uint64_t>(limits.max_group_size, 256);
  // Races between groups need more than one.
  if (limits.is_watched) budget = std::clamp<std::uint64_t>(shape.items() / 2, 1, budget);
  for (std::size_t d = 0; d < 3; ++d) {
    const auto largest_divisor = [&](std::uint64_t step) {
      std::uint64_t size = std::min({budget, limits.max_group_shape[d], shape.global[d]});
      size -= size % step;
      while (size > 0 && shape.global[d] % size != 0) size -= step;
      return size;
    };
    const bool may_be_multiple = d == 0 && shape.global[0] % limits.preferred_multiple == 0;
    local[d] = may_be_multiple ? largest_divisor(limits.preferred_multiple) : 0;
    if (local[d] == 0) local[d] = largest_divisor(1);
    budget /= local[d];
  }
  return local;
}

/// Powers of two, for a kernel that cannot tell how it is grouped.
Sizes free_local_size(const Shape& shape, const LaunchLimits& limits) {
  Sizes local{1, 1, 1};
  std::uint64_t budget = group_budget(shape, limits);
  const auto grow = [&](std::size_t d, std::uint64_t most) {
    const std::uint64_t global = shape.global[d];
    std::uint64_t size =
        std::bit_floor(std::min({budget * local[d], most, limits.max_group_shape[d]}));
    // A GPU idles the threads beyond the range; a CPU runs the remainder unvectorised.
    while (size > local[d] &&
           (limits.is_cpu ? (global & (size - 1)) > global / 32 : size / 2 >= global)) {
      size /= 2;
    }
    budget /= size / local[d];
    local[d] = size;
  };
  // A tile of a few rows shares more cache lines than one long row does.
  const bool is_tiled = shape.global[0] < shape.items();
  if (is_tiled) budget = std::min<std::uint64_t>(budget, 512);
  grow(0, is_tiled ? 64 : UINT64_MAX);
  for (const std::size_t d : {1, 2, 0}) {
    if (budget > 1) grow(d, UINT64_MAX);
  }
  return local;
}

void check_extent(const Shape& shape, const std::string& kernel) {
  std::uint64_t items = 1;
  for (std::size_t d = 0; d < 3; ++d) {
    const bool is_too_large = !product_fits(items, shape.global[d]);
    items *= shape.global[d];
    if (is_too_large || shape.offset[d] > UINT64_MAX - shape.global[d]) {
      fail(is_too_large ? Reason::global_size : Reason::global_offset,
           "cannot launch '{}': the ids of a range of {} at offset {} do not fit in 64 bits",
           kernel, spelled_sizes(shape.global, shape.dimensions),
           spelled_sizes(shape.offset, shape.dimensions));
    }
  }
}

void check_group(const Shape& shape, const std::string& kernel, const LaunchLimits& limits) {
  Sizes largest = limits.max_group_shape;
  if (limits.folds_groups) largest[2] = std::max(largest[2], largest[1] / shape.local[1]);
  for (std::size_t d = 0; d < 3; ++d) {
    if (shape.local[d] > largest[d]) {
      // A depth that the device reports, and that folds in a smaller group.
      const bool would_fold = d == 2 && !limits.is_cpu && shape.local[2] <= largest[1];
      fail(
          would_fold ? Reason::group_size : Reason::group_shape,
          "cannot launch '{}': a local size of {} is past this device's limits of {} for a group's "
          "dimensions",
          kernel, spelled_sizes(shape.local, shape.dimensions), spelled_sizes(largest));
    }
  }
  if (shape.group_size() > limits.largest_group_to_try) {
    fail(Reason::group_size,
         "cannot launch '{}': a local size of {} makes a group of {} work-items, but the limit for "
         "this kernel on this device is {}",
         kernel, spelled_sizes(shape.local, shape.dimensions), shape.group_size(),
         limits.largest_group_to_try);
  }
}

/// Of every group, the short ones at the range's ends included.
void check_sub_groups(const Shape& shape, const module::Kernel& kernel) {
  for (unsigned short_dimensions = 0; short_dimensions < 8; ++short_dimensions) {
    std::uint64_t items = 1;
    for (std::size_t d = 0; d < 3; ++d) {
      const std::uint64_t full = shape.global[d] >= shape.local[d] ? shape.local[d] : 0;
      items *= (short_dimensions >> d & 1) != 0 ? shape.global[d] % shape.local[d] : full;
    }
    if (items % kernel.group_multiple == 0) continue;
    fail(Reason::group_size,
         "cannot launch '{}' with a group of {} work-items: it needs full sub-groups, so on this "
         "device each group's size must be a multiple of {}",
         kernel.signature.name, items, kernel.group_multiple);
  }
}

/// Gives false if one launch cannot cover the range.
bool count_whole_groups(const Shape& shape, const module::Variant& variant,
                        const LaunchLimits& limits, Sizes& counts) {
  constexpr std::uint64_t id_limit = std::uint64_t{1} << 31;
  if (shape.local[2] > limits.max_group_shape[2]) return false;
  for (std::size_t d = 0; d < 3; ++d) {
    if (shape.offset[d] != 0 || shape.global[d] >= id_limit) return false;
    const std::uint64_t stride = shape.local[d] * (d == 0 ? variant.items_per_thread : 1);
    const std::uint64_t groups = stride == 1 ? shape.global[d] : divide_up(shape.global[d], stride);
    const std::uint64_t covered = groups * stride;
    if (covered >= id_limit || (covered != shape.global[d] && !variant.padded[d]) ||
        groups > limits.max_groups[d] || groups * shape.local[d] > limits.max_items[d]) {
      return false;
    }
    counts[d] = groups;
  }
  return counts[0] * counts[1] * counts[2] <= limits.max_total_groups;
}

}  // namespace

Shape checked_shape(const Range& range, const module::Kernel& kernel, const LaunchLimits& limits) {
  const std::string& name = kernel.signature.name;
  Shape shape{range.dimensions(), range.global_size(), range.local_size(), range.global_offset()};
  check_extent(shape, name);
  const bool is_given = shape.local[0] != 0;
  if (const auto& attribute = kernel.signature.required_group_size) {
    const Sizes required{(*attribute)[0], (*attribute)[1], (*attribute)[2]};
    if (is_given && shape.local != required) {
      fail(Reason::required_group_size,
           "cannot launch '{}' with a local size of {}: its reqd_work_group_size is {}", name,
           spelled_sizes(shape.local, shape.dimensions), spelled_sizes(required));
    }
    shape.local = required;
  }
  if (shape.local[0] != 0) check_group(shape, name, limits);
  if (kernel.group_multiple > 1 && shape.items() != 0) {
    Shape chosen = shape;
    if (chosen.local[0] == 0) chosen.local = dividing_local_size(shape, limits);
    check_sub_groups(chosen, kernel);
  }
  return shape;
}

Shape shape_for(const Range& range, const module::Kernel& kernel, const LaunchLimits& limits) {
  Shape shape = checked_shape(range, kernel, limits);
  shape.has_single_edges =
      limits.is_cpu && !kernel.observes_groups && !kernel.signature.required_group_size;
  const bool would_hide_races = limits.is_watched && shape.has_single_edges &&
                                shape.local[0] != 0 && !shape.has_whole_groups();
  if (shape.local[0] != 0 && !would_hide_races) return shape;
  if (shape.items() == 0) {
    shape.local = {1, 1, 1};
  } else if (kernel.observes_groups || limits.is_watched) {
    shape.local = dividing_local_size(shape, limits);
  } else {
    shape.local = free_local_size(shape, limits);
  }
  return shape;
}

Fit fit_of(const module::Variant& variant, const LaunchFacts& facts) {
  const Shape& shape = facts.shape;
  bool is_whole = false;
  Sizes groups{};
  for (const module::Condition& condition : variant.conditions) {
    switch (condition.kind) {
      case module::Condition::Kind::whole_range:
        is_whole =
            !facts.needs_slice_offsets && count_whole_groups(shape, variant, facts.limits, groups);
        if (!is_whole) return {};
        break;
      case module::Condition::Kind::least_items:
        if (shape.items() < condition.value) return {};
        break;
    }
  }
  if (!is_whole) return {true};
  return {true, Region{.groups = groups, .group_size = shape.local, .enqueued_size = shape.local}};
}

std::optional<Region> region_of(const module::Rewrite& rewrite, const LaunchFacts& facts,
                                std::uint64_t largest_group) {
  constexpr std::uint64_t most_rows = std::uint64_t{1} << 30;
  Shape threads = facts.shape;
  if (const auto& [x, y, z] = rewrite.group_size; x != 0) threads.local = {x, y, z};
  if (threads.global[1] > most_rows || threads.group_size() > largest_group ||
      threads.local[0] > facts.limits.max_group_shape[0] ||
      threads.local[1] > facts.limits.max_group_shape[1] ||
      (threads.dimensions == 1 && threads.local[1] != 1)) {
    return std::nullopt;
  }
  threads.global[1] = divide_up(threads.global[1], rewrite.rows_per_thread);
  return fit_of(rewrite.variant, {threads, facts.limits, facts.needs_slice_offsets}).whole;
}

Regions::Regions(const Shape& shape, const std::array<bool, 3>& padded, const LaunchLimits& limits)
    : shape_{shape} {
  std::uint64_t room = limits.max_total_groups;
  for (std::size_t d = 0; d < 3; ++d) {
    const std::uint64_t local = shape.local[d];
    full_groups_[d] = padded[d] ? divide_up(shape.global[d], local) : shape.global[d] / local;
    edge_[d] = padded[d] ? 0 : shape.global[d] % local;
    const std::uint64_t edge_groups = shape.has_single_edges ? edge_[d] : 1;
    step_[d] = std::min({std::max({full_groups_[d], edge_groups, std::uint64_t{1}}),
                         limits.max_groups[d], limits.max_items[d] / local, room});
    room /= step_[d];
  }
}

bool Regions::next(Region& region) {
  if (is_done_) return false;
  bool carries = true;
  for (std::size_t d = 0; d < 3; ++d) {
    const std::uint64_t local = shape_.local[d];
    const std::uint64_t full = full_groups_[d];
    const std::uint64_t end = full + (shape_.has_single_edges || edge_[d] == 0 ? edge_[d] : 1);
    const std::uint64_t at = position_[d];
    region.groups[d] = std::min(step_[d], (at < full ? full : end) - at);
    const bool is_single = at >= full && shape_.has_single_edges;
    region.first_group[d] = is_single ? full * local + (at - full) : at;
    region.enqueued_size[d] = is_single ? 1 : local;
    region.group_size[d] = at < full || is_single ? region.enqueued_size[d] : edge_[d];
    if (carries) {
      position_[d] += region.groups[d];
      carries = position_[d] == end;
      if (carries) position_[d] = 0;
    }
  }
  is_done_ = carries;
  return true;
}

}  // namespace koine::detail
