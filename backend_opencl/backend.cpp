// Finds the ICD loader's platforms and describes their devices.

#include <CL/cl_ext.h>

#include <deque>

#include "device.hpp"
#include "runtime/base/checks.hpp"
#include "support/environment.hpp"
#include "support/os/exec.hpp"
#include "support/os/vendors.hpp"
#include "support/text.hpp"

namespace koine::backend {
namespace opencl {
namespace {

/// From "OpenCL 1.2 ..." comes 12.
int version_in(std::string_view text) {
  const std::size_t dot = text.find('.');
  if (dot == 0 || dot >= text.size() - 1) return 0;
  return (text[dot - 1] - '0') * 10 + (text[dot + 1] - '0');
}

DeviceInfo::Type type_of(cl_device_type bits) {
  if ((bits & CL_DEVICE_TYPE_CPU) != 0) return DeviceInfo::Type::cpu;
  return (bits & CL_DEVICE_TYPE_GPU) != 0 ? DeviceInfo::Type::gpu : DeviceInfo::Type::accelerator;
}

/// It is one of the drivers for which compiler/portable.cl has such a fence.
bool has_device_fence(const DeviceInfo& info) {
  const std::string maker = lower_case(info.vendor + ' ' + info.driver_version);
  return std::ranges::any_of(std::array{"amd", "advanced micro", "intel", "rusticl"},
                             [&](const char* name) { return maker.find(name) != maker.npos; });
}

/// PoCL 7 repeats a load after a barrier rather than keep its value, even if the memory has
/// changed. Only this variable stops that.
void work_around_pocl_7(const Api& api, cl_platform_id platform) {
  constexpr const char* setting = "POCL_PREGION_VALUE_REMAT";
  const auto version = api.query<std::string>(api.get_platform_info, platform, CL_PLATFORM_VERSION);
  if (version.find("PoCL 7.") != version.npos && !environment(setting))
    os::set_environment(setting, "0");
}

void add_platform(const Api& api, cl_platform_id platform, Discovery& found) {
  const auto name = api.query<std::string>(api.get_platform_info, platform, CL_PLATFORM_NAME);
  if (name == "Koine") return;
  const bool is_pocl = name == "Portable Computing Language";
  if (is_pocl) work_around_pocl_7(api, platform);
  cl_uint count = 0;
  const cl_int status = api.get_devices(platform, CL_DEVICE_TYPE_ALL, 0U, nullptr, &count);
  if (status == CL_DEVICE_NOT_FOUND || (status == CL_SUCCESS && count == 0)) {
    found.note(formatted("the platform '{}' has no device. {}", name,
                         is_pocl ? "It needs a cache folder that it can write: set POCL_CACHE_DIR."
                                 : hardware_advice));
    return;
  }
  const std::string doing = formatted("list the devices of '{}'", name);
  api.check(status, doing, api.get_devices.name());
  std::vector<cl_device_id> ids(count);
  api.call(doing, api.get_devices, platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr);
  found.add_each(static_cast<int>(count),
                 [&](int i) { return std::make_unique<ClDevice>(api, platform, ids[i]); });
}

void add_platform_or_note(const Api& api, cl_platform_id platform, Discovery& found) {
  try {
    add_platform(api, platform, found);
  } catch (const Error& error) {
    found.note(error.what());
  }
}

void discover_directly(Discovery& found) {
  static auto& apis = *new std::deque<Api>;
  found.before_start();
  for (const auto& [platform, entries] : open_drivers(chosen_opencl_drivers(), found)) {
    found.library += (found.library.empty() ? "" : ", ") + entries.library.path();
    add_platform_or_note(apis.emplace_back(entries), platform, found);
  }
}

void discover_through_loader(Discovery& found) {
  const auto [locations, how_to_install] = os::opencl_loader();
  const os::SharedLibrary library{"KOINE_OPENCL_LIBRARY", locations};
  if (!library) {
    found.note(library.explain_absence("OpenCL's loader"));
    found.note(how_to_install);
    return;
  }
  found.opened(library);
  // Some loaders cut their variables up as they read them.
  const std::vector<OpenclDriver> drivers = chosen_opencl_drivers();
  static const Api& api = *new Api{{library}};
  cl_uint count = 0;
  const cl_int status = api.get_platforms(0U, nullptr, &count);
  if (status != CL_PLATFORM_NOT_FOUND_KHR)
    api.check(status, "list platforms", api.get_platforms.name());
  // The loader passes over a broken driver in silence, so each is asked again for the reason.
  if (count == 0 || count < drivers.size()) open_drivers(drivers, found);
  if (count == 0) {
    if (found.problem.empty()) found.note("the loader accepts none of the drivers; update it");
    return;
  }
  std::vector<cl_platform_id> platforms(count);
  api.call("list platforms", api.get_platforms, count, platforms.data(), nullptr);
  for (cl_platform_id platform : platforms) add_platform_or_note(api, platform, found);
}

void discover_oclgrind(Discovery& found) {
  const std::vector<std::string> locations = os::oclgrind_locations();
  const os::SharedLibrary library{"KOINE_OCLGRIND_LIBRARY", locations};
  if (!library) {
    return found.note("the check for races needs Oclgrind: install the package oclgrind. " +
                      library.explain_absence("Oclgrind"));
  }
  // Its other library has the loader's names, so its calls of itself would go round for ever.
  if (library.find<void()>("clRetainContext") != nullptr &&
      os::is_library_loaded(os::opencl_loader().locations.front().c_str())) {
    const std::string trouble =
        library.path() + " cannot run beside OpenCL's loader: set KOINE_OCLGRIND_LIBRARY to " +
        locations.front();
    // An OpenCL program would only hear that there is no device.
    detail::remark_on_races(trouble);
    return found.note(trouble);
  }
  detail::prepare_race_checker();
  found.opened(library);
  static auto& turn = *new std::mutex;
  static auto& apis = *new std::deque<Api>;
  for (auto& [platform, entries] : open_drivers({{.library = library.path()}}, found)) {
    entries.turn = &turn;
    add_platform(apis.emplace_back(entries), platform, found);
  }
}

void discover(Discovery& found) {
  if (is_checking_races()) return discover_oclgrind(found);
  must_bypass_loader() ? discover_directly(found) : discover_through_loader(found);
  // Numbers then do not depend on the order in which the loader happens to read its folder.
  std::ranges::stable_sort(found.devices, {}, [](const auto& device) {
    return std::tuple{device->info.type, device->info.uses_host_memory, device->info.name};
  });
  if (found.devices.empty() || found.devices.front()->info.type != DeviceInfo::Type::gpu) {
    note_gpus_without_driver(found);
  }
}

std::vector<std::string> precompiled_targets(const std::string& target) {
  if (target != "opencl") return {target};
  return {"opencl", "opencl:cpu", "opencl:nvidia"};
}

int fitness(std::string_view target, module::CodeUnit::Format format, const DeviceInfo& device) {
  if (format != module::CodeUnit::Format::opencl_c) return 0;
  return target == device.target ? 2 : target == "opencl" ? 1 : 0;
}

}  // namespace

ClDevice::ClDevice(const Api& api, cl_platform_id platform, cl_device_id id,
                   Owned<cl_context> context)
    : api_{api}, platform_{platform}, id_{id}, context_{std::move(context)} {
  info.name = trimmed(property<std::string>(CL_DEVICE_NAME));
  if (const auto version = property<std::string>(CL_DEVICE_VERSION); version_in(version) < 12) {
    throw Error{
        Error::Code::unsupported,
        formatted("{} has {}, which is too old: Koine needs OpenCL 1.2. Install a newer driver.",
                  info.name, trimmed(version))};
  }
  if (property<cl_uint>(CL_DEVICE_ADDRESS_BITS) != 64 ||
      property<cl_bool>(CL_DEVICE_ENDIAN_LITTLE) == CL_FALSE ||
      property<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) {
    throw Error{Error::Code::unsupported,
                formatted("{} is left out: Koine needs a driver with a compiler, on a 64-bit "
                          "little-endian device",
                          info.name)};
  }
  describe();
}

void ClDevice::describe() {
  const std::string extensions = ' ' + property<std::string>(CL_DEVICE_EXTENSIONS) + ' ';
  const auto has = [&](const std::string& name) {
    return extensions.find(' ' + name + ' ') != std::string::npos;
  };
  const auto group_limit = [](std::size_t size) {
    return static_cast<std::uint32_t>(std::min<std::size_t>(size, 1 << 20));
  };
  const auto shape = property<std::vector<std::size_t>>(CL_DEVICE_MAX_WORK_ITEM_SIZES);

  info.type = type_of(property<cl_device_type>(CL_DEVICE_TYPE));
  is_nvidia_ = has("cl_nv_device_attribute_query") && has("cl_nv_compiler_options");
  info.vendor = property<std::string>(CL_DEVICE_VENDOR);
  if (is_nvidia_) {
    info.architecture =
        formatted("sm_{}{}", property<cl_uint>(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV),
                  property<cl_uint>(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
  }
  info.driver_version = formatted(
      "{} {}", api_.query<std::string>(api_.get_platform_info, platform_, CL_PLATFORM_NAME),
      property<std::string>(CL_DRIVER_VERSION));
  info.target = is_nvidia_                           ? "opencl:nvidia"
                : info.type == DeviceInfo::Type::cpu ? "opencl:cpu"
                                                     : "opencl";
  info.compute_units = property<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
  info.clock_mhz = property<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  info.max_group_size = group_limit(property<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE));
  for (std::size_t d = 0; d < 3; ++d) {
    info.max_group_shape[d] = d < shape.size() ? group_limit(shape[d]) : 1;
  }
  info.memory_size = property<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  // NVIDIA's driver reports the specification's minimum, a quarter, but allocates all of it.
  info.max_buffer_size =
      is_nvidia_ ? info.memory_size : property<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  info.local_memory_size = property<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
  info.cache_size = property<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  info.has_fp16 = has("cl_khr_fp16");
  info.has_fp64 = has("cl_khr_fp64");
  info.has_int64_atomics = has("cl_khr_int64_base_atomics") && has("cl_khr_int64_extended_atomics");
  info.has_subnormal_floats =
      (property<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM) != 0;
  info.orders_work_groups = info.target != "opencl" || has_device_fence(info);
  info.uses_host_memory = info.type == DeviceInfo::Type::cpu ||
                          property<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE;
  info.sharing = find_sharing();
  // Nothing is known of the division of a GPU that is not NVIDIA's.
  info.has_exact_division = is_nvidia_ || info.type == DeviceInfo::Type::cpu;
  // NVIDIA's driver adds a byte to every kernel's, and then aligns the rest.
  info.reserved_local_memory = is_nvidia_ ? 128 : 0;
  info.defers_work = true;
  info.allows_host_debugger = info.type == DeviceInfo::Type::cpu &&
                              info.driver_version.starts_with("Portable Computing Language");
  describe_hardware(has);

  // OpenCL names no such limits, but drivers have those of their hardware, or count in 32 bits.
  traits = {
      .max_groups = {INT32_MAX, 65535, 65535},
      .max_items = {INT32_MAX, INT32_MAX, INT32_MAX},
      .max_total_groups = INT32_MAX,
      .max_parameter_bytes = property<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE),
      // A CPU reaches all of the host's memory anyway.
      .lists_shared_memory = info.type != DeviceInfo::Type::cpu || info.sharing == Sharing::coarse,
      .maps_shared_memory = info.sharing == Sharing::coarse,
      .has_blocking_reads = true};
  is_mesa_ = info.driver_version.starts_with("rusticl");
  if (is_mesa_) own_options_ = " -DKOINE_ON_MESA";
  if (info.name.starts_with("llvmpipe")) {
    own_options_ += " -DKOINE_ON_LLVMPIPE";
    // Its fma is in software, which gives -0 for -0 * 1 + 0.
    own_preface_ =
        "#define fma(a, b, c) ({ __auto_type koine_a = (a); __auto_type koine_b = (b); "
        "__auto_type koine_c = (c); koine_a == 0 || koine_b == 0 ? koine_a * koine_b + koine_c "
        ": fma(koine_a, koine_b, koine_c); })\n";
  }
  if (is_nvidia_) {
    traits.native_features = {"sub-groups"};
    info.sub_group_size = 32;
    const cl_uint capability = 10 * property<cl_uint>(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                               property<cl_uint>(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    traits.macros = {formatted("__KOINE_SM__={}", capability)};
    for (const cl_uint step : {60, 61}) {
      if (capability < step) own_options_ += formatted(" -DKOINE_BEFORE_SM_{}", step);
    }
  }
}

void ClDevice::describe_hardware(const std::function<bool(const std::string&)>& has_extension) {
  info.driver_release = property<std::string>(CL_DRIVER_VERSION);
  for (cl_uint i = 0; i < info.preferred_lanes.size(); ++i)
    info.preferred_lanes.at(i) =
        std::max(property<cl_uint>(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR + i), 1U);
  info.corrects_memory_errors = property<cl_bool>(CL_DEVICE_ERROR_CORRECTION_SUPPORT) != CL_FALSE;
  if (has_extension("cl_khr_device_uuid"))
    info.uuid = property<std::array<std::uint8_t, 16>>(CL_DEVICE_UUID_KHR);
  if (has_extension("cl_khr_pci_bus_info")) {
    const auto place = property<cl_device_pci_bus_info_khr>(CL_DEVICE_PCI_BUS_INFO_KHR);
    info.pci_address = {place.pci_domain, place.pci_bus, place.pci_device, place.pci_function};
  }
  if (!is_nvidia_) return;
  info.registers_per_group = property<cl_uint>(CL_DEVICE_REGISTERS_PER_BLOCK_NV);
  info.has_watchdog = property<cl_bool>(CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV) != CL_FALSE;
  info.copy_engines = property<cl_bool>(CL_DEVICE_GPU_OVERLAP_NV);
  // Khronos's header lacks this query, and old drivers do too.
  constexpr cl_device_info copy_engines_query = 0x4007;
  api_.get_device_info(id_, copy_engines_query, sizeof info.copy_engines, &info.copy_engines,
                       nullptr);
}

Sharing ClDevice::find_sharing() const {
  // Drivers of OpenCL 1.2 do not know the question.
  cl_device_svm_capabilities bits = 0;
  if (!api_.allocate_shared || version_in(property<std::string>(CL_DEVICE_VERSION)) < 20 ||
      api_.get_device_info(id_, CL_DEVICE_SVM_CAPABILITIES, sizeof bits, &bits, nullptr) !=
          CL_SUCCESS ||
      bits == 0) {
    return Sharing::none;
  }
  if ((bits & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) == 0) return Sharing::coarse;
  return (bits & CL_DEVICE_SVM_ATOMICS) != 0 ? Sharing::atomics : Sharing::fine;
}

}  // namespace opencl

extern const Backend opencl_backend{
    "opencl", opencl::discover, {}, opencl::precompiled_targets, opencl::fitness, 48 << 10, true};

}  // namespace koine::backend
