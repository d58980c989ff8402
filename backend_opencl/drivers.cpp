#include "drivers.hpp"

#include <algorithm>

#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/opencl_drivers.hpp"
#include "support/os/conventions.hpp"
#include "support/os/machine.hpp"
#include "support/os/vendors.hpp"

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
  return environment("KOINE_OPENCL_DRIVERS") ||
         os::is_library_loaded(os::conventions.own_opencl_driver) ||
         std::ranges::any_of(opencl_drivers_of_loader(), [](const OpenclDriver& driver) {
           return driver.is_koine() || driver.is_misread;
         });
}

void note_gpus_without_driver(Discovery& found) {
  for (const os::GpuVendor& vendor : {os::nvidia_gpus, os::amd_gpus, os::intel_gpus}) {
    if (!os::has_gpu_of(vendor)) continue;
    found.note(os::obstacle_in_system(vendor).value_or(
        formatted("The {} GPU has no OpenCL driver. Install one: {}.", vendor.name,
                  os::opencl_driver_for(vendor))));
  }
}

std::vector<DirectPlatform> open_drivers(const std::vector<OpenclDriver>& drivers,
                                         Discovery& found) {
  if (drivers.empty()) {
    found.note(formatted("there is no driver file in {}. Install your GPU's driver, or {}.",
                         environment("KOINE_OPENCL_DRIVERS").value_or(opencl_vendors_of_loader()),
                         os::opencl_driver_for_cpus()));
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
