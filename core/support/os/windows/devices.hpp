#pragma once

// What the device manager knows. For this folder's source files only.

#include <string>
#include <vector>

namespace koine::os {

struct GraphicsDevice {
  std::string id;       ///< Such as `PCI\VEN_10DE&DEV_2684&...`.
  std::string service;  ///< Its kernel driver; empty if it has none.
  std::vector<std::string> opencl_drivers;
};

/// The display adapters that are present, and the software components that come with drivers.
std::vector<GraphicsDevice> graphics_devices();

}  // namespace koine::os
