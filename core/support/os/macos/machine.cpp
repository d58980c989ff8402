#include "support/os/machine.hpp"

namespace koine::os {

// OpenCL is part of the system, and nothing else can be installed, so no GPU needs advice.

bool has_gpu_of(const GpuVendor& /*vendor*/) { return false; }
bool may_reach_driver_of(const GpuVendor& /*vendor*/) { return false; }

std::optional<std::string> obstacle_in_system(const GpuVendor& /*vendor*/) {
  return "macOS has neither CUDA nor HIP.";
}

std::string system_driver_for(const GpuVendor& /*vendor*/) { return "a later macOS"; }
std::string opencl_driver_for(const GpuVendor& vendor) { return system_driver_for(vendor); }

}  // namespace koine::os
