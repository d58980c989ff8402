#include <doctest/doctest.h>

#include "kernels/support/self_check.hpp"

namespace koine::conformance {
namespace {

std::vector<int> findings_of(const std::vector<Step>& steps, std::size_t count) {
  std::vector<int> out(count);
  run_steps(kernel_file("objects/enqueue.cl"), steps, {operand_of(out)});
  return out;
}

}  // namespace

TEST_SUITE("device-side enqueue") {
  TEST_CASE("later work waits for all descendants") {
    const std::size_t parents = subject().is_real_gpu ? 3000 : 30;
    std::vector<int> expected;
    while (expected.size() < parents)
      expected.insert(expected.end(), {1000 + 0x2, 1000 + 0x22, 1000 + 0x222});
    CHECK(findings_of({{"fan_out", parents}, {"follow", parents}}, parents) == expected);
  }

  TEST_CASE("a child has offsets, short groups, local memory and captures") {
    CHECK(findings_of({{"shaped_child", Range{4}.local(4)}}, 7) ==
          std::vector{1, 2, 3, 4, 3, 213, 4});
  }

  TEST_CASE("events and markers order children") {
    CHECK(findings_of({{"ordered_by_events", 1}}, 2) == std::vector{1234, 1});
  }

  TEST_CASE("an event's times are there for what waits for it, whenever they are asked for") {
    SKIP_UNLESS(!subject().is_reference, "Intel's runtime has not stored them by then");
    // The second launch has more events than the relay first has room for.
    for (const std::size_t parents : {2, 300, 2}) {
      std::vector<std::uint64_t> out(4 * parents);
      run(kernel_file("objects/enqueue.cl"), "timed_child", parents, out);
      for (std::size_t i = 0; i < parents; ++i) REQUIRE(out[4 * i] == 3);
    }
  }

  TEST_CASE("a child's groups may be deeper than the hardware's") {
    SKIP_UNLESS(!subject().is_llvmpipe, "Mesa 22.3 promises no group of more than 32");
    CHECK(findings_of({{"deep_child", 1}}, 3) ==
          std::vector{99 * 100 / 2 + 100 * 100, 69 * 70 / 2 + 70 * 70, 0});
  }

  TEST_CASE("a child can have the group size that its queries give") {
    CHECK(findings_of({{"queries", 1}}, 4) == std::vector{1, 1, 0, 1});
  }

  TEST_CASE("a wrong request is refused by its code") {
    SKIP_UNLESS(!subject().is_reference, "drivers owe only CLK_ENQUEUE_FAILURE");
    CHECK(findings_of({{"mistakes", 1}}, 4) == std::vector{1, 1, 1, 0});
  }
}

}  // namespace koine::conformance
