// Finds AMD's runtime and describes its devices.

#include <bit>

#include "api.hpp"
#include "runtime/backend/advice.hpp"
#include "runtime/backend/stream_device.hpp"
#include "support/os/vendors.hpp"

namespace koine::backend {
namespace hip {
namespace {

/// A process has room for one runtime, so one that it has already comes first.
std::vector<std::string> with_loaded_first(std::vector<std::string> names) {
  if (auto loaded = os::loaded_library("amdhip64")) names.insert(names.begin(), *loaded);
  return names;
}

/// A runtime may not load what another version's hiprtc makes.
std::vector<std::string> compilers_beside(const std::string& runtime, int version) {
  return os::hiprtc_of(runtime, version / 10000000, version / 100000 % 100);
}

constexpr int oldest_runtime = 50000000;

std::string name_of_version(int version) {
  return formatted("HIP {}.{}", version / 10000000, version / 100000 % 100);
}

/// HIP does not tell the build of AMD's OpenCL that goes with it, so this is an early one for each
/// major version.
std::string driver_release(int version) {
  return version < 60000000 ? "3406.0 (HSA1.1,LC)" : "3602.0 (HSA1.1,LC)";
}

std::unique_ptr<Device> describe(const Api& api, int ordinal, int version) {
  hipDeviceProp_t gpu{};
  api.call("describe a device", api.get_properties, &gpu, ordinal);
  const auto count = [](int value) { return static_cast<std::uint32_t>(value); };
  // Code built without the settings after the colon runs under all of them.
  const std::string full_name = gpu.gcnArchName;
  const std::string architecture = full_name.substr(0, full_name.find(':'));
  // Without demand paging, managed memory is host memory that the GPU reaches over the bus.
  const Sharing sharing = gpu.concurrentManagedAccess != 0 ? Sharing::fine : Sharing::coarse;

  auto device = std::make_unique<StreamDevice<Api>>(api, ordinal, count(gpu.warpSize));
  device->info = {.name = gpu.name[0] != '\0' ? gpu.name : "AMD " + architecture,
                  .type = DeviceInfo::Type::gpu,
                  .vendor = "AMD",
                  .architecture = architecture,
                  .driver_version = name_of_version(version),
                  .target = "hip:" + architecture,
                  .compute_units = count(gpu.multiProcessorCount),
                  .clock_mhz = count(gpu.clockRate) / 1000,
                  .max_group_size = count(gpu.maxThreadsPerBlock),
                  .max_group_shape = {count(gpu.maxThreadsDim[0]), count(gpu.maxThreadsDim[1]),
                                      count(gpu.maxThreadsDim[2])},
                  .sub_group_size = count(gpu.warpSize),
                  .memory_size = gpu.totalGlobalMem,
                  .max_buffer_size = gpu.totalGlobalMem,
                  .local_memory_size = gpu.sharedMemPerBlock,
                  .cache_size = count(gpu.l2CacheSize),
                  .has_fp16 = true,
                  .has_fp64 = true,
                  .uses_host_memory = gpu.integrated != 0,
                  .sharing = sharing,
                  .pci_address = PciAddress{count(gpu.pciDomainID), count(gpu.pciBusID),
                                            count(gpu.pciDeviceID)},
                  .driver_release = driver_release(version),
                  .preferred_lanes = {4, 2, 1, 1, 1, 1},
                  .registers_per_group = count(gpu.regsPerBlock),
                  .has_watchdog = gpu.kernelExecTimeoutEnabled != 0,
                  .corrects_memory_errors = gpu.ECCEnabled != 0,
                  .reaches_peers = true};
  if (hipUUID uuid{}; api.get_device_uuid && api.get_device_uuid(&uuid, ordinal) == hipSuccess)
    device->info.uuid = std::bit_cast<std::array<std::uint8_t, 16>>(uuid);
  device->traits = {.max_groups = {count(gpu.maxGridSize[0]), count(gpu.maxGridSize[1]),
                                   count(gpu.maxGridSize[2])},
                    .max_items = {UINT32_MAX, UINT32_MAX, UINT32_MAX},
                    .max_total_groups = INT32_MAX,
                    .native_features = {"generic address space", "C11 atomics", "sub-groups"},
                    .suited_compilers = compilers_beside(api.library.path(), version)};
  return device;
}

void discover(Discovery& found) {
  const auto [locations, how_to_install] = os::hip_runtime();
  const os::SharedLibrary library{"KOINE_HIP_LIBRARY", with_loaded_first(locations)};
  if (!library) {
    found.note(library.explain_absence("AMD's HIP runtime"));
    found.note(advice_on(os::amd_gpus, how_to_install));
    return;
  }
  found.opened(library);
  static const Api& api = *new Api{library};
  int count = 0;
  const hipError_t status = api.count_devices(&count);
  if (status != hipSuccess || count == 0) {
    found.note(
        formatted("HIP finds no GPU ({}). {}", api.name_of(status),
                  advice_on(os::amd_gpus,
                            "HIP_VISIBLE_DEVICES or ROCR_VISIBLE_DEVICES may hide it, or it is too "
                            "old or too new for this ROCm: see what rocminfo says.")));
    return;
  }
  api.call("start HIP", api.init, 0U);
  int version = 0;
  api.call("start HIP", api.get_version, &version);
  if (version < oldest_runtime) {
    found.note(formatted("the runtime is {}, which is too old. Install ROCm 5 to 7.",
                         name_of_version(version)));
    return;
  }
  found.add_each(count, [version](int ordinal) { return describe(api, ordinal, version); });
}

std::vector<std::string> precompiled_targets(const std::string& target) { return {target}; }

int fitness(std::string_view target, module::CodeUnit::Format format, const DeviceInfo& device) {
  return format == module::CodeUnit::Format::amd_code_object && target == device.target;
}

}  // namespace
}  // namespace hip

extern const Backend hip_backend{"hip",
                                 hip::discover,
                                 {"KOINE_HIPRTC_LIBRARY", "ROCM_PATH", "HIP_PATH"},
                                 hip::precompiled_targets,
                                 hip::fitness,
                                 16 << 10};

}  // namespace koine::backend
