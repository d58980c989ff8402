// OpenCL drivers that are broken on purpose. FAULT says how.

#include <CL/cl_icd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

constexpr std::string_view fault = FAULT;

cl_int answer(std::string_view text, std::size_t room, void* place, std::size_t* size) {
  if (size != nullptr) *size = text.size() + 1;
  if (place != nullptr && room > text.size()) std::memcpy(place, text.data(), text.size() + 1);
  return CL_SUCCESS;
}

cl_int describe_platform(cl_platform_id, cl_platform_info name, std::size_t room, void* place,
                         std::size_t* size) {
  return answer(name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : "Broken", room, place, size);
}

cl_int describe_device(cl_device_id, cl_device_info name, std::size_t room, void* place,
                       std::size_t* size) {
  return answer(name == CL_DEVICE_VERSION ? "OpenCL 1.1 old" : "Antique", room, place, size);
}

cl_int list_devices(cl_platform_id platform, cl_device_type, cl_uint, cl_device_id* devices,
                    cl_uint* count) {
  if (fault == "no_device") return CL_DEVICE_NOT_FOUND;
  if (count != nullptr) *count = 1;
  if (devices != nullptr) *devices = reinterpret_cast<cl_device_id>(platform);
  return CL_SUCCESS;
}

cl_int list_platforms(cl_uint, cl_platform_id* platforms, cl_uint* count) {
  if (fault == "crash") std::raise(SIGKILL);
  if (fault == "exit") std::_Exit(0);
  if (fault == "no_platform") return CL_PLATFORM_NOT_FOUND_KHR;
  static const cl_icd_dispatch table{.clGetPlatformInfo = describe_platform,
                                     .clGetDeviceIDs = list_devices,
                                     .clGetDeviceInfo = describe_device};
  static const cl_icd_dispatch* object = &table;
  if (count != nullptr) *count = 1;
  if (platforms != nullptr) *platforms = reinterpret_cast<cl_platform_id>(&object);
  return CL_SUCCESS;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "clGetPlatformInfo") return reinterpret_cast<void*>(describe_platform);
  return wanted == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(list_platforms) : nullptr;
}
