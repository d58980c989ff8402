#pragma once

// Where this system keeps the vendors' libraries. Lists are in the order in which to try them.

#include <string>
#include <vector>

namespace koine::os {

struct VendorLibrary {
  std::vector<std::string> locations;
  const char* how_to_install;  ///< A sentence.
};

VendorLibrary opencl_loader();
VendorLibrary cuda_driver();
VendorLibrary hip_runtime();

/// The names that Oclgrind's client driver goes by.
std::vector<std::string> oclgrind_locations();

struct RegisteredDriver {
  std::string entry;  ///< That names it, for messages.
  std::string library;
};

/// The OpenCL drivers that the system lists in something other than files.
std::vector<RegisteredDriver> registered_opencl_drivers();

/// Continues "Install your GPU's driver, or ".
const char* opencl_driver_for_cpus();

std::string nvrtc_file(int major_version);
/// The names of the versions that Koine can use.
std::vector<std::string> nvrtc_files();
std::vector<std::string> nvrtc_locations();
/// It lies beside NVRTC.
std::string nvrtc_builtins_file(int major_version, int minor_version);

std::vector<std::string> hiprtc_locations();
/// The hiprtc that belongs to the runtime at this path: paths, then bare names.
std::vector<std::string> hiprtc_of(const std::string& runtime, int major_version,
                                   int minor_version);

}  // namespace koine::os
