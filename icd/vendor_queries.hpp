#pragma once

// What a device says that only its vendor's own OpenCL would, or that an extension asks. Programs
// choose their code by these.

#include "platform.hpp"

namespace koine::icd {

/// Those of the extensions below that this device has.
Offers hardware_extensions_of(const DeviceInfo& info);

/// False if `name` is none of these queries, or the device lacks its extension.
bool answer_about_hardware(const Reply& reply, const DeviceInfo& info, cl_device_info name);

}  // namespace koine::icd
