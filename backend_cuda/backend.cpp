// Finds NVIDIA's driver and describes its devices.

#include <bit>
#include <charconv>
#include <cstdlib>
#include <filesystem>

#include "api.hpp"
#include "runtime/backend/advice.hpp"
#include "runtime/backend/stream_device.hpp"
#include "support/os/paths.hpp"
#include "support/os/variables.hpp"
#include "support/os/vendors.hpp"
#include "textures.hpp"

namespace koine::backend {
namespace cuda {
namespace {

constexpr int oldest_driver = 12000;
constexpr std::uint32_t oldest_major_capability = 6;

std::string name_of_version(int version) {
  return formatted("CUDA {}.{}", version / 1000, version % 1000 / 10);
}

/// CUDA has no call for it, but the library's file is named after it. Failing that, it is the first
/// release for this version of CUDA.
std::string driver_release(const Api& api, int version) {
  constexpr std::string_view stem = "libcuda.so.";
  std::error_code unknown;
  const std::string file =
      os::text_of(std::filesystem::canonical(os::path_of(api.library.path()), unknown).filename());
  if (file.starts_with(stem) && std::ranges::count(file, '.') > 2 &&
      !file.starts_with("libcuda.so.1."))
    return file.substr(stem.size());
  return version < 13000 ? "525.60" : "580.65";
}

std::unique_ptr<Device> describe(const Api& api, int ordinal, int version) {
  constexpr std::string_view doing = "describe a device";
  CUdevice handle = 0;
  api.call(doing, api.get_device, &handle, ordinal);
  const auto attribute = [&](CUdevice_attribute name) {
    int value = 0;
    api.call(doing, api.get_device_attribute, &value, name, handle);
    return static_cast<std::uint32_t>(value);
  };
  std::array<char, 256> name{};
  api.call(doing, api.get_device_name, name.data(), static_cast<int>(name.size() - 1), handle);
  std::size_t memory_size = 0;
  api.call(doing, api.get_device_memory, &memory_size, handle);
  CUuuid uuid{};
  api.call(doing, api.get_device_uuid, &uuid, handle);

  const std::string architecture =
      formatted("sm_{}{}", attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
  if (attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) < oldest_major_capability) {
    throw Error{
        Error::Code::unsupported,
        formatted("{} is {}, which is too old: Koine needs sm_{}0 for CUDA. Try --backend opencl.",
                  name.data(), architecture, oldest_major_capability)};
  }
  Sharing sharing = Sharing::none;
  if (attribute(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) != 0) {
    const bool has_atomics = attribute(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED) != 0;
    sharing = has_atomics ? Sharing::atomics : Sharing::fine;
  } else if (attribute(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY) != 0) {
    sharing = Sharing::coarse;
  }

  auto device =
      std::make_unique<StreamDevice<Api>>(api, ordinal, attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE));
  device->info = {
      .name = name.data(),
      .type = DeviceInfo::Type::gpu,
      .vendor = "NVIDIA",
      .architecture = architecture,
      .driver_version = name_of_version(version),
      .target = "cuda:" + architecture,
      .compute_units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      .clock_mhz = attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000,
      .max_group_size = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .max_group_shape = {attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                          attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                          attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
      .sub_group_size = attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
      .memory_size = memory_size,
      .max_buffer_size = memory_size,
      .local_memory_size = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
      .cache_size = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
      .has_fp16 = true,
      .has_fp64 = true,
      .uses_host_memory = attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0,
      .sharing = sharing,
      .has_group_progress = true,
      .uuid = std::bit_cast<std::array<std::uint8_t, 16>>(uuid),
      .pci_address = PciAddress{attribute(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID),
                                attribute(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID),
                                attribute(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)},
      .driver_release = driver_release(api, version),
      .registers_per_group = attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK),
      .copy_engines = attribute(CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT),
      .has_watchdog = attribute(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) != 0,
      .corrects_memory_errors = attribute(CU_DEVICE_ATTRIBUTE_ECC_ENABLED) != 0,
      .reaches_peers = true};
  device->traits = {
      .max_groups = {attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                     attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                     attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
      .max_items = {UINT64_MAX, UINT64_MAX, UINT64_MAX},
      .max_total_groups = UINT64_MAX,
      .native_features = {"generic address space", "C11 atomics", "sub-groups", "images"},
      // A driver loads nothing that a later major version has compiled.
      .suited_compilers = version / 1000 == 12 ? std::vector<std::string>{os::nvrtc_file(12)}
                                               : std::vector<std::string>{}};
  return device;
}

std::string advice_for(CUresult status) {
  switch (status) {
    case CUDA_ERROR_STUB_LIBRARY:
      return "This library is the toolkit's stub, not the driver: take its folder out of "
             "LD_LIBRARY_PATH.";
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
      return "The library and the kernel module are of different versions, as after an update: "
             "restart the machine.";
    case CUDA_ERROR_SYSTEM_NOT_READY:
      return "The GPUs are not ready: on a machine with NVSwitch, start nvidia-fabricmanager.";
    default: break;
  }
  // Set to nothing, it hides them all.
  if (const auto visible = os::variable("CUDA_VISIBLE_DEVICES");
      visible && status == CUDA_ERROR_NO_DEVICE) {
    return formatted("CUDA_VISIBLE_DEVICES is '{}', which may be hiding every GPU.", *visible);
  }
  return advice_on(os::nvidia_gpus,
                   "See what nvidia-smi says; the GPU may be too old or too new for this driver, "
                   "or nvidia-uvm not loaded.");
}

void discover(Discovery& found) {
  const auto [locations, how_to_install] = os::cuda_driver();
  const os::SharedLibrary library{"KOINE_CUDA_LIBRARY", locations};
  if (!library) {
    found.note(library.explain_absence("NVIDIA's driver"));
    found.note(advice_on(os::nvidia_gpus, how_to_install));
    return;
  }
  found.opened(library);
  static const Api& api = *new Api{library};
  int version = 0;
  if (api.get_version(&version) == CUDA_SUCCESS && version != 0 && version < oldest_driver) {
    found.note(formatted("the driver is for {}, which is too old. Install {}.",
                         name_of_version(version), os::system_driver_for(os::nvidia_gpus)));
    return;
  }
  int count = 0;
  CUresult status = api.init(0U);
  if (status == CUDA_SUCCESS) status = api.count_devices(&count);
  if (status == CUDA_SUCCESS && count == 0) status = CUDA_ERROR_NO_DEVICE;
  if (status != CUDA_SUCCESS) {
    found.note(formatted("CUDA does not start ({}). {}", api.name_of(status), advice_for(status)));
    return;
  }
  found.add_each(count, [version](int ordinal) { return describe(api, ordinal, version); });
}

/// 90 for `cuda:sm_90` or `cuda:compute_90`; 0 for anything else.
int capability_in(std::string_view target) {
  const std::string_view digits = target.substr(target.find('_') + 1);
  int capability = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), capability);
  return std::clamp(capability, 0, 10000);
}

/// As with `nvcc -arch`, a cubin comes with its PTX.
std::vector<std::string> precompiled_targets(const std::string& target) {
  if (target == "cuda") return precompiled_targets("cuda:sm_75");
  if (!target.starts_with("cuda:sm_")) return {target};
  return {target, formatted("cuda:compute_{}", capability_in(target))};
}

/// A cubin runs on its own major version from its minor one on, and PTX on anything later.
int fitness(std::string_view target, module::CodeUnit::Format format, const DeviceInfo& device) {
  constexpr int preference_for_cubins = 10000;
  const int built = capability_in(target);
  const int own = capability_in(device.target);
  if (built > own) return 0;
  if (format == module::CodeUnit::Format::ptx) return built;
  const bool runs = format == module::CodeUnit::Format::cubin && built / 10 == own / 10;
  return runs ? preference_for_cubins + built : 0;
}

}  // namespace
}  // namespace cuda

extern const Backend cuda_backend{
    "cuda",
    cuda::discover,
    {"KOINE_NVRTC_LIBRARY", "KOINE_NVRTC_PATH", "CUDA_HOME", "CUDA_PATH"},
    cuda::precompiled_targets,
    cuda::fitness,
    2 << 10};

}  // namespace koine::backend
