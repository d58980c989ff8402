#include "support/os/vendors.hpp"

#include "support/os/conventions.hpp"

namespace koine::os {

constinit const Conventions conventions{.list_separator = ':',
                                        .program_suffix = "",
                                        .library_path_variable = "DYLD_LIBRARY_PATH",
                                        .temporary_folder_variable = "TMPDIR",
                                        .own_opencl_driver = "libkoine-icd.dylib",
                                        .opencl_vendors = "/etc/OpenCL/vendors",
                                        .opencl_vendors_variable = "OCL_ICD_VENDORS"};

VendorLibrary opencl_loader() {
  return {{"/System/Library/Frameworks/OpenCL.framework/OpenCL"},
          "It is part of macOS, which has deprecated it."};
}

std::vector<std::string> oclgrind_locations() { return {"liboclgrind-rt-icd.dylib"}; }

std::vector<RegisteredDriver> registered_opencl_drivers() { return {}; }

const char* opencl_driver_for_cpus() { return "PoCL for the CPU"; }

// The rest is for the CUDA and HIP back ends, which are not built for macOS.

}  // namespace koine::os
