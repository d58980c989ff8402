#pragma once

// The machine's GPUs as the system sees them, whatever libraries are installed.

#include <cstdint>
#include <optional>
#include <string>

namespace koine::os {

struct GpuVendor {
  const char* name;
  std::uint16_t pci_id;
};

inline constexpr GpuVendor nvidia_gpus{"NVIDIA", 0x10DE};
inline constexpr GpuVendor amd_gpus{"AMD", 0x1002};
inline constexpr GpuVendor intel_gpus{"Intel", 0x8086};

bool has_gpu_of(const GpuVendor& vendor);
/// The vendor's driver runs, and this process may talk to it.
bool may_reach_driver_of(const GpuVendor& vendor);

/// The cause and its cure, if the system itself keeps this vendor's GPUs from being used.
std::optional<std::string> obstacle_in_system(const GpuVendor& vendor);

/// What to install for the vendor's GPUs, and for OpenCL on them.
std::string system_driver_for(const GpuVendor& vendor);
std::string opencl_driver_for(const GpuVendor& vendor);

}  // namespace koine::os
