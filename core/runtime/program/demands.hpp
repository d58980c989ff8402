#pragma once

#include <koine/error.hpp>
#include <optional>

#include "module/module.hpp"

namespace koine::detail {

class DeviceState;

/// What a kernel declares beyond the device's limits, if it does.
std::optional<Error> excess_of(const module::Kernel& kernel, const DeviceState& device);

}  // namespace koine::detail
