#include "platform.hpp"

#include <cstdio>
#include <koine/races.hpp>

#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/text.hpp"

namespace koine::icd {
namespace {

/// Among other platforms, having no device is no fault. `koine exec` leaves Koine alone, and sets
/// this variable.
void explain_lack_of_devices() {
  if (!environment("KOINE_OPENCL_DRIVERS")) return;
  try {
    koine::Device::select();
  } catch (const Error& error) {
    std::fputs(formatted("koine: {}\n", error.what()).c_str(), stderr);
  }
}

std::deque<Device>& find_devices() {
  auto& devices = *new std::deque<Device>;
  // With no device, the platform is still there.
  status_of([&] {
    const std::string backend{trimmed(environment("KOINE_BACKEND").value_or(""))};
    for (const koine::Device& device : environment("KOINE_DEVICE")
                                           ? std::vector{koine::Device::select()}
                                           : koine::Device::all(backend)) {
      devices.emplace_back(device);
    }
  });
  if (devices.empty()) explain_lack_of_devices();
  return devices;
}

void get_platforms(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  require(platforms != nullptr ? capacity > 0 : count != nullptr, CL_INVALID_VALUE);
  hand_over<cl_platform_id>({&Platform::instance()}, capacity, platforms, count);
}

void get_platform_info(Reply reply, cl_platform_id platform, cl_platform_info name) {
  Platform::check(platform);
  const Offers extensions{offer("cl_khr_icd"), offer("cl_khr_create_command_queue"),
                          offer("cl_khr_suggested_local_work_size")};
  switch (name) {
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR: return reply.text("Koine");
    case CL_PLATFORM_PROFILE: return reply.text("FULL_PROFILE");
    case CL_PLATFORM_VERSION: return reply.text(version_text());
    case CL_PLATFORM_NUMERIC_VERSION: return reply.value<cl_version>(CL_MAKE_VERSION(3, 0, 0));
    case CL_PLATFORM_EXTENSIONS: return reply.text(names_of(extensions));
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return reply.list(extensions);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION: return reply.value<cl_ulong>(1);
    case CL_PLATFORM_ICD_SUFFIX_KHR: return reply.text("KOINE");
    default: throw Refusal{CL_INVALID_VALUE};
  }
}

void get_devices(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                 cl_device_id* devices, cl_uint* count) {
  Platform::check(platform);
  require(devices != nullptr ? capacity > 0 : count != nullptr, CL_INVALID_VALUE);
  if (count != nullptr) *count = 0;
  hand_over(Platform::devices_of(type), capacity, devices, count);
}

void unload_compiler(cl_platform_id platform) { checked(platform); }

}  // namespace

std::string names_of(const Offers& offers) {
  return joined(offers, " ", [](const cl_name_version& item) { return item.name; });
}

cl_name_version offer(std::string_view name, cl_version version) {
  cl_name_version item{version};
  name.copy(item.name, sizeof item.name - 1);
  return item;
}

std::string version_text() { return "OpenCL 3.0 Koine " + std::string{version()}; }

Platform& Platform::instance() {
  static auto& platform = *new Platform;
  return platform;
}

std::vector<cl_device_id> Platform::devices_of(cl_device_type type) {
  constexpr cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU |
                                   CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR |
                                   CL_DEVICE_TYPE_CUSTOM;
  require(type == CL_DEVICE_TYPE_ALL || (type != 0 && (type & ~known) == 0),
          CL_INVALID_DEVICE_TYPE);
  static std::deque<Device>& all = find_devices();
  std::vector<cl_device_id> chosen;
  for (Device& device : all) {
    const cl_device_type role = &device == &all.front() ? CL_DEVICE_TYPE_DEFAULT : 0;
    // The checker of races stands in for whatever kind of device the program wants.
    const bool is_stand_in = type != CL_DEVICE_TYPE_CUSTOM && is_checking_races();
    if ((type & (device.type() | role)) != 0 || is_stand_in) chosen.push_back(&device);
  }
  require(!chosen.empty(), CL_DEVICE_NOT_FOUND);
  return chosen;
}

void add_platform_entries(cl_icd_dispatch& table) {
  table.clGetPlatformIDs = entry<get_platforms>;
  table.clGetPlatformInfo = entry<get_platform_info>;
  table.clGetDeviceIDs = entry<get_devices>;
  table.clUnloadPlatformCompiler = entry<unload_compiler>;
  table.clUnloadCompiler = []() -> cl_int { return CL_SUCCESS; };
}

}  // namespace koine::icd
