#pragma once

#include <CL/cl.h>

#include <string>

#include "drivers.hpp"
#include "runtime/backend/driver_function.hpp"

namespace koine::backend::opencl {

/// The functions of OpenCL 1.2 that Koine calls, and those of shared virtual memory.
struct Api : CheckedCalls<Api> {
  explicit Api(Entries entries) : library{std::move(entries)} {}

  static constexpr cl_int success = CL_SUCCESS;

  Entries library;
  KOINE_DRIVER_FUNCTION(get_platforms, clGetPlatformIDs);
  KOINE_DRIVER_FUNCTION(get_platform_info, clGetPlatformInfo);
  KOINE_DRIVER_FUNCTION(get_devices, clGetDeviceIDs);
  KOINE_DRIVER_FUNCTION(get_device_info, clGetDeviceInfo);
  KOINE_DRIVER_FUNCTION(create_context, clCreateContext);
  KOINE_DRIVER_FUNCTION(retain_context, clRetainContext);
  KOINE_DRIVER_FUNCTION(get_context_info, clGetContextInfo);
  KOINE_DRIVER_FUNCTION(release_context, clReleaseContext);

  KOINE_DRIVER_FUNCTION(create_buffer, clCreateBuffer);
  KOINE_DRIVER_FUNCTION(retain_buffer, clRetainMemObject);
  KOINE_DRIVER_FUNCTION(get_buffer_info, clGetMemObjectInfo);
  KOINE_DRIVER_FUNCTION(release_buffer, clReleaseMemObject);
  KOINE_DRIVER_FUNCTION(migrate, clEnqueueMigrateMemObjects);
  KOINE_DRIVER_FUNCTION(map, clEnqueueMapBuffer);
  KOINE_DRIVER_FUNCTION(unmap, clEnqueueUnmapMemObject);
  KOINE_DRIVER_FUNCTION(read, clEnqueueReadBuffer);
  KOINE_DRIVER_FUNCTION(write, clEnqueueWriteBuffer);
  KOINE_DRIVER_FUNCTION(copy, clEnqueueCopyBuffer);
  KOINE_DRIVER_FUNCTION(read_rows, clEnqueueReadBufferRect);
  KOINE_DRIVER_FUNCTION(write_rows, clEnqueueWriteBufferRect);
  KOINE_DRIVER_FUNCTION(copy_rows, clEnqueueCopyBufferRect);
  KOINE_DRIVER_FUNCTION(fill, clEnqueueFillBuffer);

  KOINE_DRIVER_FUNCTION(create_queue, clCreateCommandQueue);
  KOINE_DRIVER_FUNCTION(retain_queue, clRetainCommandQueue);
  KOINE_DRIVER_FUNCTION(get_queue_info, clGetCommandQueueInfo);
  KOINE_DRIVER_FUNCTION(release_queue, clReleaseCommandQueue);
  KOINE_DRIVER_FUNCTION(flush, clFlush);
  KOINE_DRIVER_FUNCTION(finish, clFinish);
  KOINE_DRIVER_FUNCTION(mark, clEnqueueMarkerWithWaitList);
  KOINE_DRIVER_FUNCTION(barrier, clEnqueueBarrierWithWaitList);
  KOINE_DRIVER_FUNCTION(retain_event, clRetainEvent);
  KOINE_DRIVER_FUNCTION(release_event, clReleaseEvent);
  KOINE_DRIVER_FUNCTION(wait_for_events, clWaitForEvents);
  KOINE_DRIVER_FUNCTION(get_event_info, clGetEventInfo);
  KOINE_DRIVER_FUNCTION(get_event_time, clGetEventProfilingInfo);

  KOINE_DRIVER_FUNCTION(create_program, clCreateProgramWithSource);
  KOINE_DRIVER_FUNCTION(load_program, clCreateProgramWithBinary);
  KOINE_DRIVER_FUNCTION(get_program_info, clGetProgramInfo);
  KOINE_DRIVER_FUNCTION(release_program, clReleaseProgram);
  KOINE_DRIVER_FUNCTION(build, clBuildProgram);
  KOINE_DRIVER_FUNCTION(get_build_info, clGetProgramBuildInfo);
  KOINE_DRIVER_FUNCTION(create_kernel, clCreateKernel);
  KOINE_DRIVER_FUNCTION(release_kernel, clReleaseKernel);
  KOINE_DRIVER_FUNCTION(get_kernel_info, clGetKernelWorkGroupInfo);
  KOINE_DRIVER_FUNCTION(set_argument, clSetKernelArg);
  KOINE_DRIVER_FUNCTION(launch, clEnqueueNDRangeKernel);

  KOINE_OPTIONAL_DRIVER_FUNCTION(allocate_shared, clSVMAlloc);
  KOINE_OPTIONAL_DRIVER_FUNCTION(free_shared, clSVMFree);
  KOINE_OPTIONAL_DRIVER_FUNCTION(map_shared, clEnqueueSVMMap);
  KOINE_OPTIONAL_DRIVER_FUNCTION(unmap_shared, clEnqueueSVMUnmap);
  KOINE_OPTIONAL_DRIVER_FUNCTION(copy_shared, clEnqueueSVMMemcpy);
  KOINE_OPTIONAL_DRIVER_FUNCTION(fill_shared, clEnqueueSVMMemFill);
  KOINE_OPTIONAL_DRIVER_FUNCTION(set_shared_argument, clSetKernelArgSVMPointer);
  KOINE_OPTIONAL_DRIVER_FUNCTION(set_kernel_info, clSetKernelExecInfo);

  static Error::Code code_for(cl_int status);
  static std::string name_of(cl_int status);

  /// For functions that return their result, and take the status last.
  template <class Signature, class... Arguments>
  auto make(std::string_view doing, const DriverFunction<Signature>& function,
            Arguments... arguments) const {
    cl_int status = CL_SUCCESS;
    auto result = function(arguments..., &status);
    check(status, doing, function.name());
    return result;
  }

  /// For the `clGet...Info` functions.
  template <class Value, class Signature, class... Arguments>
  Value query(const DriverFunction<Signature>& function, Arguments... arguments) const {
    constexpr std::string_view doing = "query the driver";
    Value value{};
    if constexpr (requires { value.resize(0); }) {
      std::size_t size = 0;
      call(doing, function, arguments..., 0, nullptr, &size);
      value.resize(size / sizeof(typename Value::value_type));
      if (size > 0)
        call(doing, function, arguments..., size, static_cast<void*>(value.data()), nullptr);
      if constexpr (std::is_same_v<Value, std::string>) value = value.c_str();
    } else {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer.
      call(doing, function, arguments..., sizeof value, static_cast<void*>(&value), nullptr);
    }
    return value;
  }

  template <class Handle, class Signature>
  static Owned<Handle> own(Handle handle, const DriverFunction<Signature>& release) {
    return {handle, [&release](Handle owned) { release(owned); }};
  }
};

}  // namespace koine::backend::opencl
