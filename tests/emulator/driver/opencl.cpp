// The machine's own OpenCL loader, with KOINE_EMULATOR_FAIL and a count of the objects that exist.

#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include <algorithm>
#include <atomic>
#include <mutex>
#include <tuple>

#include "driver/status.hpp"
#include "support/os/shared_library.hpp"

namespace {

using namespace koine::emulator;

std::atomic<std::size_t> objects = 0;

const koine::os::SharedLibrary& loader() {
  static const auto& library =
      *new koine::os::SharedLibrary{"KOINE_REAL_OPENCL_LIBRARY", {"libOpenCL.so.1"}};
  return library;
}

bool must_fail(std::string_view function) {
  static std::mutex mutex;
  const std::lock_guard lock{mutex};
  return injected_failure(function).has_value();
}

template <class Wanted, class... Arguments>
Wanted last_if(Arguments... arguments) {
  const auto last = std::get<sizeof...(arguments) - 1>(std::tuple{arguments...});
  if constexpr (std::is_same_v<decltype(last), const Wanted>) return last;
  return nullptr;
}

template <class Result, class... Arguments>
Result forward(std::string_view name, Arguments... arguments) {
  auto* const real = loader().find<Result(Arguments...)>(std::string{name}.c_str());
  const bool fails = must_fail(name);
  if (is_release(name)) --objects;
  if constexpr (std::is_void_v<Result>) {
    real(arguments...);
  } else if constexpr (std::is_pointer_v<Result>) {
    if (cl_int* status = last_if<cl_int*>(arguments...); status && fails)
      *status = CL_INVALID_OPERATION;
    Result made = fails ? nullptr : real(arguments...);
    if (made != nullptr && !name.starts_with("clEnqueue")) ++objects;
    return made;
  } else {
    if (fails && !is_release(name)) return CL_INVALID_OPERATION;
    const cl_int status = real(arguments...);
    if (status == CL_SUCCESS && (name.starts_with("clRetain") || last_if<cl_event*>(arguments...)))
      ++objects;
    return status;
  }
}

template <class Result, class... Arguments, class Name>
auto forwarder(Result (*)(Arguments...), Name) {
  return +[](Arguments... arguments) { return forward<Result>(Name{}(), arguments...); };
}

}  // namespace

std::size_t koine_driver_objects() { return objects; }

// The loader asks each resolver for its function, so no parameter list need be repeated here.
// NOLINTBEGIN(bugprone-macro-parentheses): it is a name.
#define FORWARD(name)                                          \
  extern "C" decltype(&name) resolve_##name() {                \
    return forwarder(decltype(&name){}, [] { return #name; }); \
  }                                                            \
  decltype(name) name __attribute__((ifunc("resolve_" #name)));
// NOLINTEND(bugprone-macro-parentheses)

FORWARD(clBuildProgram)
FORWARD(clCreateBuffer)
FORWARD(clCreateCommandQueue)
FORWARD(clCreateContext)
FORWARD(clCreateKernel)
FORWARD(clCreateProgramWithBinary)
FORWARD(clCreateProgramWithSource)
FORWARD(clEnqueueBarrierWithWaitList)
FORWARD(clEnqueueCopyBuffer)
FORWARD(clEnqueueCopyBufferRect)
FORWARD(clEnqueueFillBuffer)
FORWARD(clEnqueueMapBuffer)
FORWARD(clEnqueueMarkerWithWaitList)
FORWARD(clEnqueueMigrateMemObjects)
FORWARD(clEnqueueNDRangeKernel)
FORWARD(clEnqueueReadBuffer)
FORWARD(clEnqueueReadBufferRect)
FORWARD(clEnqueueSVMMap)
FORWARD(clEnqueueSVMMemFill)
FORWARD(clEnqueueSVMMemcpy)
FORWARD(clEnqueueSVMUnmap)
FORWARD(clEnqueueUnmapMemObject)
FORWARD(clEnqueueWriteBuffer)
FORWARD(clEnqueueWriteBufferRect)
FORWARD(clFinish)
FORWARD(clFlush)
FORWARD(clGetCommandQueueInfo)
FORWARD(clGetContextInfo)
FORWARD(clGetDeviceIDs)
FORWARD(clGetDeviceInfo)
FORWARD(clGetEventInfo)
FORWARD(clGetEventProfilingInfo)
FORWARD(clGetKernelWorkGroupInfo)
FORWARD(clGetMemObjectInfo)
FORWARD(clGetPlatformIDs)
FORWARD(clGetPlatformInfo)
FORWARD(clGetProgramBuildInfo)
FORWARD(clGetProgramInfo)
FORWARD(clReleaseCommandQueue)
FORWARD(clReleaseContext)
FORWARD(clReleaseEvent)
FORWARD(clReleaseKernel)
FORWARD(clReleaseMemObject)
FORWARD(clReleaseProgram)
FORWARD(clRetainCommandQueue)
FORWARD(clRetainContext)
FORWARD(clRetainEvent)
FORWARD(clRetainMemObject)
FORWARD(clSVMAlloc)
FORWARD(clSVMFree)
FORWARD(clSetKernelArg)
FORWARD(clSetKernelArgSVMPointer)
FORWARD(clSetKernelExecInfo)
FORWARD(clWaitForEvents)
