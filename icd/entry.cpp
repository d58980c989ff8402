// The table of entry points, and what the loader looks up by name.

#include "entry.hpp"

#include <cstdio>
#include <tuple>

namespace koine::icd {
namespace {

/// The entry point of a feature that no device has.
template <cl_int status = CL_INVALID_OPERATION, class Result, class... Parameters>
void refuse(Result (*&slot)(Parameters...)) {
  slot = []([[maybe_unused]] Parameters... arguments) -> Result {
    if constexpr (std::is_pointer_v<Result>) {
      cl_int* result = std::get<sizeof...(arguments) - 1>(std::tuple{arguments...});
      if (result != nullptr) *result = status;
      return nullptr;
    } else {
      return status;
    }
  };
}

/// Loaders export these whether or not a platform has their extensions.
void add_absent_extensions(cl_icd_dispatch& table) {
  refuse<CL_INVALID_CONTEXT>(table.clCreateFromGLBuffer);
  refuse<CL_INVALID_CONTEXT>(table.clCreateFromGLTexture);
  refuse<CL_INVALID_CONTEXT>(table.clCreateFromGLTexture2D);
  refuse<CL_INVALID_CONTEXT>(table.clCreateFromGLTexture3D);
  refuse<CL_INVALID_CONTEXT>(table.clCreateFromGLRenderbuffer);
  refuse<CL_INVALID_CONTEXT>(table.clCreateEventFromGLsyncKHR);
  refuse<CL_INVALID_CONTEXT>(table.clEnqueueAcquireGLObjects);
  refuse<CL_INVALID_CONTEXT>(table.clEnqueueReleaseGLObjects);
  refuse<CL_INVALID_GL_OBJECT>(table.clGetGLObjectInfo);
  refuse<CL_INVALID_GL_OBJECT>(table.clGetGLTextureInfo);
  refuse(table.clGetGLContextInfoKHR);
  refuse(table.clCreateFromEGLImageKHR);
  refuse(table.clCreateEventFromEGLSyncKHR);
  refuse(table.clEnqueueAcquireEGLObjectsKHR);
  refuse(table.clEnqueueReleaseEGLObjectsKHR);
  refuse<CL_INVALID_VALUE>(table.clCreateSubDevicesEXT);
}

void* extension_function(const char* name) {
  const cl_icd_dispatch& table = dispatch_table();
  const std::string_view wanted = name != nullptr ? name : "";
  if (wanted == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(table.clGetPlatformIDs);
  if (wanted == "clGetKernelSubGroupInfoKHR") {
    return reinterpret_cast<void*>(table.clGetKernelSubGroupInfo);
  }
  if (wanted == "clCreateCommandQueueWithPropertiesKHR") {
    return reinterpret_cast<void*>(table.clCreateCommandQueueWithProperties);
  }
  if (wanted == "clGetKernelSuggestedLocalWorkSizeKHR")
    return reinterpret_cast<void*>(local_size_entry);
  return nullptr;
}

cl_icd_dispatch make_dispatch_table() {
  cl_icd_dispatch table{};
  for (auto* add :
       {add_platform_entries, add_device_entries, add_context_entries, add_queue_entries,
        add_event_entries, add_memory_entries, add_image_entries, add_transfer_entries,
        add_svm_entries, add_sampler_entries, add_program_entries, add_build_entries,
        add_kernel_entries, add_launch_entries, add_absent_extensions}) {
    add(table);
  }
  table.clGetExtensionFunctionAddress = extension_function;
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
    const bool is_koine = dispatch_table().clUnloadPlatformCompiler(platform) == CL_SUCCESS;
    return is_koine ? extension_function(name) : nullptr;
  };
  return table;
}

}  // namespace

const cl_icd_dispatch& dispatch_table() {
  static const cl_icd_dispatch table = make_dispatch_table();
  return table;
}

void refuse_inherited(cl_int status) {
  static std::atomic_flag has_said_why;
  if (!has_said_why.test_and_set()) {
    std::fputs(
        "koine: a child of fork() cannot use the OpenCL objects that its parent made. Fork before "
        "asking for any device, or start a new program.\n",
        stderr);
  }
  throw Refusal{status};
}

cl_int status_of_exception() noexcept {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return refusal.status;
  } catch (const Error& error) {
    switch (error.reason()) {
      case Error::Reason::global_size: return CL_INVALID_GLOBAL_WORK_SIZE;
      case Error::Reason::global_offset: return CL_INVALID_GLOBAL_OFFSET;
      case Error::Reason::group_shape: return CL_INVALID_WORK_ITEM_SIZE;
      case Error::Reason::empty_group:
      case Error::Reason::group_size:
      case Error::Reason::required_group_size: return CL_INVALID_WORK_GROUP_SIZE;
      default: break;
    }
    switch (error.code()) {
      case Error::Code::out_of_memory: return CL_MEM_OBJECT_ALLOCATION_FAILURE;
      // Of all that is passed on to Koine, only a kernel's arguments have not been checked in full.
      case Error::Code::invalid_argument: return CL_INVALID_KERNEL_ARGS;
      case Error::Code::out_of_range: return CL_INVALID_VALUE;
      case Error::Code::unsupported: return CL_INVALID_OPERATION;
      case Error::Code::no_device: return CL_DEVICE_NOT_AVAILABLE;
      default: return CL_OUT_OF_RESOURCES;
    }
  } catch (...) {
    return CL_OUT_OF_HOST_MEMORY;
  }
}

void Reply::bytes(std::span<const std::byte> answer) const {
  if (target != nullptr) {
    require(capacity >= answer.size(), CL_INVALID_VALUE);
    std::ranges::copy(answer, static_cast<std::byte*>(target));
  }
  if (size != nullptr) *size = answer.size();
}

}  // namespace koine::icd

extern "C" {

KOINE_API void* clGetExtensionFunctionAddress(const char* func_name) {
  return koine::icd::extension_function(func_name);
}

KOINE_API cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id* platforms,
                                        cl_uint* num_platforms) {
  return koine::icd::dispatch_table().clGetPlatformIDs(num_entries, platforms, num_platforms);
}

KOINE_API cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                   size_t param_value_size, void* param_value,
                                   size_t* param_value_size_ret) {
  return koine::icd::dispatch_table().clGetPlatformInfo(platform, param_name, param_value_size,
                                                        param_value, param_value_size_ret);
}
}
