#pragma once

#include <string>

#include "support/os/machine.hpp"

namespace koine::backend {

/// Why a vendor's GPUs cannot be used, judged from the machine rather than from its libraries: an
/// obstacle in the system; or that there is no such GPU; or else `last_resort`.
std::string advice_on(const os::GpuVendor& vendor, const std::string& last_resort);

}  // namespace koine::backend
