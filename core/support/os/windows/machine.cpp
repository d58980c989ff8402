#include "support/os/machine.hpp"

#include <algorithm>

#include "support/formatted.hpp"
#include "support/os/windows/devices.hpp"
#include "support/text.hpp"

namespace koine::os {
namespace {

std::vector<GraphicsDevice> gpus_of(const GpuVendor& vendor) {
  std::vector<GraphicsDevice> gpus = graphics_devices();
  std::erase_if(gpus, [start = formatted("pci\\ven_{:04x}", vendor.pci_id)](const auto& device) {
    return !lower_case(device.id).starts_with(start);
  });
  return gpus;
}

/// Windows gives a GPU that it has no driver for one that can only show a picture.
bool has_own_driver(const GraphicsDevice& gpu) {
  return !gpu.service.empty() && lower_case(gpu.service) != "basicdisplay";
}

}  // namespace

bool has_gpu_of(const GpuVendor& vendor) { return !gpus_of(vendor).empty(); }

bool may_reach_driver_of(const GpuVendor& vendor) {
  return has_gpu_of(vendor) && !obstacle_in_system(vendor);
}

std::optional<std::string> obstacle_in_system(const GpuVendor& vendor) {
  const std::vector<GraphicsDevice> gpus = gpus_of(vendor);
  if (gpus.empty() || std::ranges::any_of(gpus, has_own_driver)) return std::nullopt;
  return formatted("The {} GPU has only Windows's basic driver. Install {}, and restart.",
                   vendor.name, system_driver_for(vendor));
}

std::string system_driver_for(const GpuVendor& vendor) {
  return formatted("{}'s current graphics driver", vendor.name);
}

std::string opencl_driver_for(const GpuVendor& vendor) {
  return "it is part of " + system_driver_for(vendor);
}

}  // namespace koine::os
