#pragma once

// The ICD loader cannot be asked for platforms where Koine is one of its drivers: it would call
// Koine back, and under `koine exec` it knows no other. Then the back end opens the drivers itself.

#include <CL/cl_icd.h>

#include <mutex>
#include <string>
#include <vector>

#include "runtime/backend/backend.hpp"
#include "support/opencl_drivers.hpp"
#include "support/os/shared_library.hpp"

namespace koine::backend::opencl {

/// Where an `Api` finds its functions.
struct Entries {
  os::SharedLibrary library;
  const cl_icd_dispatch* table = nullptr;  ///< Of one platform, if `library` is not the loader.
  std::mutex* turn = nullptr;  ///< For a driver that only one thread may call at a time.
};

struct DirectPlatform {
  cl_platform_id id;
  Entries entries;
};

/// Whether this process has Koine's own client driver, or the loader would bring it in.
bool must_bypass_loader();

/// The drivers' platforms. Why any driver has none is noted in `found`, with the cure.
std::vector<DirectPlatform> open_drivers(const std::vector<OpenclDriver>& drivers,
                                         Discovery& found);

/// For a machine on which OpenCL finds no GPU.
void note_gpus_without_driver(Discovery& found);

inline constexpr const char* hardware_advice =
    "Its hardware is absent, or lacks its kernel driver or permission; if you have none, ignore "
    "this.";

}  // namespace koine::backend::opencl
