#include "drivers.hpp"

#include <algorithm>

#include "runtime/backend/advice.hpp"
#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/opencl_drivers.hpp"

namespace koine::backend::opencl {
namespace {

/// Throws the cause and the cure if the driver has none.
std::vector<cl_platform_id> platforms_of(const OpenclDriver& driver,
                                         const os::SharedLibrary& library) {
  const auto& [file, name, is_misread] = driver;
  const auto refuse = [&](std::string_view fault, std::string_view cure) {
    return Error{Error::Code::no_device,
                 formatted("{} names {}, which {}. {}", file.empty() ? "the environment" : file,
                           name, fault, cure)};
  };
  constexpr std::string_view reinstall = "Reinstall that driver, or remove what names it.";
  if (library.is_missing()) throw refuse("is missing", reinstall);
  if (!library) {
    throw refuse(formatted("will not load ({})", library.failures().front()),
                 "Install what it lacks, or the driver's build for this system.");
  }
  auto* find = library.find<void*(const char*)>("clGetExtensionFunctionAddress");
  auto* list = reinterpret_cast<decltype(clGetPlatformIDs)*>(
      find != nullptr ? find("clIcdGetPlatformIDsKHR") : nullptr);
  if (list == nullptr) throw refuse("is no OpenCL driver", reinstall);

  cl_uint count = 0;
  if (list(0, nullptr, &count) != CL_SUCCESS) count = 0;
  std::vector<cl_platform_id> ids(count);
  if (count == 0 || list(count, ids.data(), nullptr) != CL_SUCCESS) {
    throw refuse("offers no platform", hardware_advice);
  }
  return ids;
}

}  // namespace

bool must_bypass_loader() {
  return environment("KOINE_OPENCL_DRIVERS") || os::is_library_loaded(own_opencl_driver) ||
         std::ranges::any_of(opencl_drivers_of_loader(), [](const OpenclDriver& driver) {
           return driver.is_koine() || driver.is_misread;
         });
}

void note_gpus_without_driver(Discovery& found) {
  using Package = std::pair<const GpuVendor&, const char*>;
  for (const auto& [vendor, package] :
       {Package{nvidia_gpus, "nvidia-opencl-icd on Debian; NVIDIA's driver has it elsewhere"},
        Package{amd_gpus, "rocm-opencl-icd or mesa-opencl-icd"},
        Package{intel_gpus, "intel-opencl-icd"}}) {
    if (!has_gpu_of(vendor)) continue;
    found.note(obstacle_in_system(vendor).value_or(
        formatted("The {} GPU has no OpenCL driver. Install one: {}.", vendor.name, package)));
  }
}

std::vector<DirectPlatform> open_drivers(const std::vector<OpenclDriver>& drivers,
                                         Discovery& found) {
  if (drivers.empty()) {
    found.note(
        formatted("there is no driver file in {}. Install your GPU's driver, or PoCL for the CPU: "
                  "pocl-opencl-icd on Debian and Ubuntu.",
                  environment("KOINE_OPENCL_DRIVERS")
                      .value_or(environment("OCL_ICD_VENDORS").value_or(opencl_vendors_folder))));
  }
  std::vector<DirectPlatform> platforms;
  for (const OpenclDriver& driver : drivers) {
    if (driver.library.empty()) {
      found.note(driver.file + " names no library, or cannot be read. Reinstall that driver.");
      continue;
    }
    const os::SharedLibrary library{"", {driver.library}};
    std::vector<cl_platform_id> ids;
    try {
      ids = platforms_of(driver, library);
    } catch (const Error& error) {
      found.note(error.what());
    }
    for (cl_platform_id id : ids) {
      if (std::ranges::count(platforms, id, &DirectPlatform::id) > 0) continue;
      // Every object of a client driver begins with its table.
      platforms.push_back({id, {library, *reinterpret_cast<const cl_icd_dispatch* const*>(id)}});
    }
  }
  return platforms;
}

}  // namespace koine::backend::opencl
