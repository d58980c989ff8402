#include <cmath>

#include "fixtures.hpp"
#include "kernels/support/embedded.hpp"

namespace koine::conformance {
namespace {

/// NVIDIA's own size, so that real warps and local memory answer to the same expectations.
constexpr std::size_t required_lanes = 32;

Kernel sized_kernel(std::string_view name) {
  return build(std::string{embedded_files().at("kernels/model/sized_sub_group.cl")},
               BuildOptions{"-cl-std=CL3.0"}.define("SIZE", required_lanes))
      .kernel(name);
}

/// What each of `0, 1, 2...` becomes when runs of `lanes` are summed.
std::vector<int> sums_by(std::size_t lanes, std::size_t count) {
  std::vector<int> sums(count);
  for (std::size_t i = 0; i < count; ++i)
    sums[i] = static_cast<int>(i / lanes * lanes * lanes + lanes * (lanes - 1) / 2);
  return sums;
}

std::vector<int> counted_through(std::string_view kernel, const Range& range) {
  const Buffer<int> values{queue(), testing::counting<int>(range.global_size()[0])};
  queue().launch(sized_kernel(kernel), range, values);
  return queue().read(values);
}

}  // namespace

TEST_SUITE("sub-groups") {
  TEST_CASE("a kernel gets the size of sub-group that it requires, and others the device's") {
    CHECK(sized_kernel("sums").signature().required_sub_group_size == required_lanes);
    CHECK(counted_through("sums", {288}) == sums_by(required_lanes, 288));
    CHECK(counted_through("own_sums", Range{128}.local(64)) ==
          sums_by(device().info().sub_group_size, 128));
  }

  TEST_CASE("the sub-group functions hold for a required size, in short sub-groups too") {
    CHECK(counted_through("functions", Range{2 * 75 + 43}.local(75)) == std::vector<int>(193));
  }

  TEST_CASE("a sum of floats rounds alike however the required size is supplied") {
    std::vector<float> values(required_lanes);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = std::ldexp(i % 3 == 0 ? -1.1F : 1.3F, static_cast<int>(i * 7 % 23));
    const Buffer<float> buffer{queue(), values};
    queue().launch(sized_kernel("real_sums"), {required_lanes}, buffer);
    for (std::size_t half = required_lanes / 2; half > 0; half /= 2) {
      for (std::size_t i = 0; i < half; ++i) values[i] += values[i + half];
    }
    CHECK(queue().read(buffer) == std::vector(required_lanes, values[0]));
  }

  TEST_CASE("a loop over the real size needs full sub-groups, where local memory supplies them") {
    CHECK(counted_through("by_real_size", Range{128}.local(64)) == sums_by(required_lanes, 128));
    if (device().info().sub_group_size == required_lanes) return;
    testing::check_reason(Error::Reason::group_size, Error::Code::limit_exceeded,
                          [] { counted_through("by_real_size", Range{64 + 40}.local(64)); });
  }
}

}  // namespace koine::conformance
