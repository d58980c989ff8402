#pragma once

// One suite for every back end. A test is an ordinary doctest case whose suite names its feature,
// a row of the final table. It runs once on each device:
//
//   TEST_SUITE("atomics") {
//     TEST_CASE("every work-item gets its own ticket") {
//       const Kernel take = build(source).kernel("take");
//       ...
//       queue().launch(take, {n}, counter, tickets);
//       CHECK(queue().read(counter) == std::vector{n});
//     }
//   }

#include <doctest/doctest.h>

#include <algorithm>
#include <koine/koine.hpp>
#include <string>
#include <vector>

#include "support/checks.hpp"

namespace koine::conformance {

/// The device under test.
const Device& device();

/// A queue of that device; each test gets a new one.
const Queue& queue();

/// The device is one of the test-only stand-ins, which are slow: keep its work small.
bool is_emulated();

/// The device is Mesa's, on the processor. It ends any loop after 65,535 rounds, and has no clock.
inline bool is_llvmpipe() { return device().name().starts_with("llvmpipe"); }

/// It can take much more work than a stand-in or a driver on the processor.
inline bool is_real_gpu() {
  return device().info().type == DeviceInfo::Type::gpu && !is_emulated() && !is_llvmpipe() &&
         !device().name().starts_with("Oclgrind");
}

/// Builds for the device under test, and compiles for every target of `--compile-for`. The same
/// source and options give the same program again, so tests can share one with many kernels.
Program build(const std::string& source, const BuildOptions& options = {});

/// As `build`, but never shared: its program-scope variables start afresh.
Program build_fresh(const std::string& source, const BuildOptions& options = {});

/// Reports the running test as skipped on this device. Use `SKIP_UNLESS`.
void skip(const std::string& reason);

}  // namespace koine::conformance

#define SKIP_UNLESS(condition, reason)  \
  do {                                  \
    if (condition) break;               \
    ::koine::conformance::skip(reason); \
    return;                             \
  } while (false)
