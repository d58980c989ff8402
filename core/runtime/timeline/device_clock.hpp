#pragma once

#include <chrono>

#include "runtime/backend/backend.hpp"

namespace koine::detail {

class DeviceState;

/// When the device reached the marker, as it has, on the host's clock.
std::chrono::steady_clock::time_point time_of(DeviceState& device, backend::Marker& marker);

}  // namespace koine::detail
