#pragma once

#include <optional>

#include "harness/conformance.hpp"

namespace koine::conformance {

using testing::check_error;
using testing::counting;

/// Small kernels that many tests need, in one program so that it is built once.
inline Kernel basic_kernel(std::string_view name) {
  return build(R"(
    kernel void add(global int* values, int amount) { values[get_global_id(0)] += amount; }
    kernel void scale4(global float4* values, float factor) { values[get_global_id(0)] *= factor; }
    kernel void is_null(global int* pointer, global int* out) { *out = pointer == 0; }
    // Slow enough that the host gets ahead of it.
    kernel void churn(global uint* values, int rounds) {
      uint value = values[get_global_id(0)];
      for (int i = 0; i < rounds; ++i) value = value * 1664525u + 1013904223u;
      values[get_global_id(0)] = value;
    })")
      .kernel(name);
}

/// What `churn` makes of a value.
inline unsigned churned(unsigned value, int rounds) {
  for (int i = 0; i < rounds; ++i) value = value * 1664525U + 1013904223U;
  return value;
}

/// Every device of this machine but the one under test.
inline std::vector<Device> other_devices() {
  std::vector<Device> devices = Device::all();
  std::erase(devices, device());
  return devices;
}

}  // namespace koine::conformance
