#include "support/os/vendors.hpp"

#include <filesystem>

#include "support/formatted.hpp"
#include "support/os/conventions.hpp"
#include "support/os/linux/toolkits.hpp"

namespace koine::os {
namespace {

std::vector<std::string> rocm_locations(const std::vector<std::string>& files) {
  return library_locations(files, {"HIP_PATH", "ROCM_PATH"}, "/opt/rocm");
}

}  // namespace

constinit const Conventions conventions{.list_separator = ':',
                                        .program_suffix = "",
                                        .library_path_variable = "LD_LIBRARY_PATH",
                                        .temporary_folder_variable = "TMPDIR",
                                        .own_opencl_driver = "libkoine-icd.so",
                                        .opencl_vendors = "/etc/OpenCL/vendors",
                                        .opencl_vendors_variable = "OCL_ICD_VENDORS"};

VendorLibrary opencl_loader() {
  return {{"libOpenCL.so.1", "libOpenCL.so", "/vendor/lib64/libOpenCL.so",
           "/system/vendor/lib64/libOpenCL.so", "/system/lib64/libOpenCL.so",
           "/vendor/lib64/egl/libGLES_mali.so", "/vendor/lib64/libPVROCL.so"},
          "Install it and a driver; on Debian and Ubuntu, ocl-icd-libopencl1 and, for the CPU, "
          "pocl-opencl-icd."};
}

VendorLibrary cuda_driver() {
  return {{"libcuda.so.1", "libcuda.so"}, "Install the driver's libraries: libcuda1 on Debian."};
}

VendorLibrary hip_runtime() {
  return {rocm_locations(
              {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", "libamdhip64.so"}),
          "Install ROCm 5 to 7 (libamdhip64-5 on Debian 12), or set ROCM_PATH."};
}

std::vector<std::string> oclgrind_locations() {
  return {"liboclgrind-rt-icd.so", "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
          "/usr/lib64/oclgrind/liboclgrind-rt-icd.so"};
}

std::vector<RegisteredDriver> registered_opencl_drivers() { return {}; }

const char* opencl_driver_for_cpus() {
  return "PoCL for the CPU: pocl-opencl-icd on Debian and Ubuntu";
}

std::string nvrtc_file(int major_version) { return formatted("libnvrtc.so.{}", major_version); }

std::vector<std::string> nvrtc_files() { return {nvrtc_file(13), nvrtc_file(12), "libnvrtc.so"}; }

std::vector<std::string> nvrtc_locations() {
  return library_locations(nvrtc_files(), {"CUDA_HOME", "CUDA_PATH"}, "/usr/local/cuda");
}

std::string nvrtc_builtins_file(int major_version, int minor_version) {
  return formatted("libnvrtc-builtins.so.{}.{}", major_version, minor_version);
}

// Up to ROCm 5.2 hiprtc is part of the runtime's library.

std::vector<std::string> hiprtc_locations() {
  return rocm_locations(
      {"libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5", "libhiprtc.so", "libamdhip64.so.5"});
}

std::vector<std::string> hiprtc_of(const std::string& runtime, int major_version,
                                   int minor_version) {
  if (std::pair{major_version, minor_version} < std::pair{5, 3}) return {runtime};
  const auto folder = std::filesystem::path{runtime}.parent_path();
  const std::string name = formatted("libhiprtc.so.{}", major_version);
  return {folder / name, folder / "libhiprtc.so", name};
}

}  // namespace koine::os
