// `koine exec`: the loader's variables are set so that the program finds Koine alone.

#include "support/os/exec.hpp"

#include <filesystem>

#include "cli/subcommands.hpp"
#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/opencl_drivers.hpp"
#include "support/os/conventions.hpp"
#include "support/os/files.hpp"
#include "support/os/machine.hpp"
#include "support/os/paths.hpp"
#include "support/text.hpp"

namespace koine::cli {
namespace {

std::string find_client_driver() {
  const auto folder = os::path_of(os::own_binary_path()).parent_path();
  std::string path;
  for (const char* place : {KOINE_BIN_TO_BUILT_LIB, KOINE_BIN_TO_LIB}) {
    const auto file = (folder / place / os::conventions.own_opencl_driver).lexically_normal();
    path = os::text_of(file);
    if (exists(file)) return path;
  }
  throw Error{Error::Code::file,
              formatted("{} is missing; it is built where OpenCL's headers are found", path)};
}

void set_if_given(const char* variable, const std::string& value) {
  if (!value.empty()) os::set_environment(variable, value);
}

/// Starting a GPU's driver takes a tenth of a second or more, and the program must do it again.
bool expects_gpu(const Invocation& invocation) {
  if (!invocation.device.empty() || environment("KOINE_DEVICE") || environment("KOINE_CHECK"))
    return false;
  const std::string backend =
      invocation.backend.empty() ? environment("KOINE_BACKEND").value_or("") : invocation.backend;
  const auto expects = [&](std::string_view name, const os::GpuVendor& vendor) {
    return (backend.empty() || backend == name) && os::may_reach_driver_of(vendor);
  };
  return expects("cuda", os::nvidia_gpus) || expects("hip", os::amd_gpus);
}

}  // namespace

void exec_program(const Invocation& invocation, const Streams& /*streams*/) {
  const std::string driver = find_client_driver();
  // Koine's own back end looks for the other drivers where the loader would have.
  if (!environment("KOINE_OPENCL_DRIVERS")) {
    const auto files = environment("OCL_ICD_FILENAMES");
    os::set_environment(
        "KOINE_OPENCL_DRIVERS",
        (files ? *files + os::conventions.list_separator : "") + opencl_vendors_of_loader());
  }
  set_if_given("KOINE_CHECK", joined(invocation.checks, ","));
  // The program could only say that there is no device, and this says why.
  if (!expects_gpu(invocation)) Device::select(invocation.backend, invocation.device);

  // ocl-icd takes the first for a driver. Khronos's loader finds no folder there, and takes the
  // second.
  os::set_environment("OCL_ICD_VENDORS", driver);
  os::set_environment("OCL_ICD_FILENAMES", driver);
  os::set_environment("OCL_ICD_DEFAULT_PLATFORM", "");
  os::let_programs_load(driver);
  set_if_given("KOINE_BACKEND", invocation.backend);
  set_if_given("KOINE_DEVICE", invocation.device);
  if (invocation.explain) os::set_environment("KOINE_EXPLAIN", "1");
  if (invocation.exact_images) os::set_environment("KOINE_EXACT_IMAGES", "1");
  if (!invocation.trace.empty()) {
    os::set_environment("KOINE_TRACE",
                        os::text_of(std::filesystem::absolute(os::path_of(invocation.trace))));
  }
  os::replace_process(invocation.command);
}

}  // namespace koine::cli
