#include "runtime/command/plan.hpp"

#include <random>

#include "support/checks.hpp"

namespace koine::detail {
namespace {

/// Small enough that most ranges have to be cut.
constexpr LaunchLimits tight_limits{.max_group_size = 64,
                                    .largest_group_to_try = 64,
                                    .preferred_multiple = 4,
                                    .max_group_shape = {32, 16, 4},
                                    .max_groups = {5, 3, 2},
                                    .max_items = {64, 64, 64},
                                    .max_total_groups = 12};

void count_visits(const Shape& shape, const Region& region, std::vector<int>& visits) {
  const auto ids = [&](std::size_t d) {
    std::vector<std::uint64_t> found;
    for (std::uint64_t i = 0; i < region.groups[d] * region.group_size[d]; ++i) {
      const std::uint64_t group = region.first_group[d] + i / region.group_size[d];
      found.push_back(group * region.enqueued_size[d] + i % region.group_size[d]);
    }
    return found;
  };
  for (const std::uint64_t z : ids(2)) {
    for (const std::uint64_t y : ids(1)) {
      for (const std::uint64_t x : ids(0))
        ++visits.at((z * shape.global[1] + y) * shape.global[0] + x);
    }
  }
}

}  // namespace

TEST_CASE("regions cover every work-item once, within the limits") {
  std::mt19937_64 random{1};
  for (int trial = 0; trial < 400; ++trial) {
    CAPTURE(trial);
    LaunchLimits limits = tight_limits;
    limits.is_cpu = trial % 2 == 0;
    const module::Kernel kernel{.observes_groups = trial % 3 == 0};
    Range range{1 + random() % 90, 1 + random() % 9, 1 + random() % 5};
    const bool is_given = trial % 5 < 2;
    if (is_given) range = range.local(1 + random() % 7, 1 + random() % 3, 1 + random() % 3);
    const Shape shape = shape_for(range, kernel, limits);

    bool is_within_limits = shape.group_size() <= limits.max_group_size;
    std::vector<int> visits(shape.items());
    Regions regions{shape, {}, limits};
    for (Region region; regions.next(region);) {
      count_visits(shape, region, visits);
      is_within_limits &= region.groups[0] * region.groups[1] * region.groups[2] <= 12;
      for (std::size_t d = 0; d < 3; ++d) {
        is_within_limits &= region.groups[d] <= limits.max_groups[d] &&
                            region.group_size[d] <= limits.max_group_shape[d] &&
                            region.groups[d] * region.group_size[d] <= limits.max_items[d];
        if (kernel.observes_groups && !is_given) REQUIRE(shape.global[d] % shape.local[d] == 0);
      }
    }
    REQUIRE(is_within_limits);
    REQUIRE(visits == std::vector(shape.items(), 1));
  }
}

TEST_CASE("a variant is used only under its conditions") {
  LaunchLimits limits = tight_limits;
  limits.max_groups = limits.max_items = {UINT64_MAX, 3, 3};
  limits.max_total_groups = UINT64_MAX;
  const auto groups = [&](const Range& range, const module::Variant& variant) -> std::uint64_t {
    const Fit fit = fit_of(variant, {shape_for(range, {}, limits), limits});
    return fit.meets_conditions ? fit.whole.value().groups[0] : 0;
  };
  using enum module::Condition::Kind;
  const module::Variant whole{.conditions = {{whole_range}}};
  const module::Variant coarse{
      .conditions = {{whole_range}, {least_items, 10}}, .padded = {true}, .items_per_thread = 4};
  CHECK(groups(Range{16}.local(4), whole) == 4);
  CHECK(groups(Range{17}.local(4), whole) == 0);
  CHECK(groups(Range{16}.local(4).offset(1), whole) == 0);
  CHECK(groups(Range{16, 4}.local(4, 1), whole) == 0);
  CHECK(groups(Range{17}.local(4), coarse) == 2);
  CHECK(groups(Range{9}.local(4), coarse) == 0);
  CHECK(groups(Range{INT32_MAX - 3}.local(4), coarse) == 0);
  CHECK_FALSE(
      fit_of(whole, {shape_for(Range{16}.local(4), {}, limits), limits, true}).meets_conditions);
}

}  // namespace koine::detail
