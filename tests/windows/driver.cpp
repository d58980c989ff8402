// An OpenCL driver to list in the registry. It passes its work to the first platform of OpenCL.dll,
// since Wine has no drivers of Windows's kind.

#include <CL/cl_icd.h>

#include <string_view>

#include "support/os/shared_library.hpp"

namespace {

#define FROM_LOADER(name) loader().find<decltype(name)>(#name)
#define FORWARD(name) table.name = FROM_LOADER(name)

const koine::os::SharedLibrary& loader() {
  static const koine::os::SharedLibrary library{"", {"OpenCL.dll"}};
  return library;
}

cl_platform_id real_platform() {
  cl_platform_id platform = nullptr;
  FROM_LOADER(clGetPlatformIDs)(1, &platform, nullptr);
  return platform;
}

cl_icd_dispatch make_table() {
  cl_icd_dispatch table{};
  table.clGetPlatformInfo = [](cl_platform_id, auto... rest) {
    return FROM_LOADER(clGetPlatformInfo)(real_platform(), rest...);
  };
  table.clGetDeviceIDs = [](cl_platform_id, auto... rest) {
    return FROM_LOADER(clGetDeviceIDs)(real_platform(), rest...);
  };
  table.clCreateContext = [](const cl_context_properties*, auto... rest) {
    return FROM_LOADER(clCreateContext)(nullptr, rest...);
  };
  FORWARD(clGetDeviceInfo);
  FORWARD(clRetainContext);
  FORWARD(clGetContextInfo);
  FORWARD(clReleaseContext);
  FORWARD(clCreateBuffer);
  FORWARD(clRetainMemObject);
  FORWARD(clGetMemObjectInfo);
  FORWARD(clReleaseMemObject);
  FORWARD(clEnqueueMigrateMemObjects);
  FORWARD(clEnqueueMapBuffer);
  FORWARD(clEnqueueUnmapMemObject);
  FORWARD(clEnqueueReadBuffer);
  FORWARD(clEnqueueWriteBuffer);
  FORWARD(clEnqueueCopyBuffer);
  FORWARD(clEnqueueFillBuffer);
  FORWARD(clCreateCommandQueue);
  FORWARD(clReleaseCommandQueue);
  FORWARD(clFlush);
  FORWARD(clFinish);
  FORWARD(clEnqueueMarkerWithWaitList);
  FORWARD(clEnqueueBarrierWithWaitList);
  FORWARD(clRetainEvent);
  FORWARD(clReleaseEvent);
  FORWARD(clWaitForEvents);
  FORWARD(clGetEventInfo);
  FORWARD(clGetEventProfilingInfo);
  FORWARD(clCreateProgramWithSource);
  FORWARD(clCreateProgramWithBinary);
  FORWARD(clGetProgramInfo);
  FORWARD(clReleaseProgram);
  FORWARD(clBuildProgram);
  FORWARD(clGetProgramBuildInfo);
  FORWARD(clCreateKernel);
  FORWARD(clReleaseKernel);
  FORWARD(clGetKernelWorkGroupInfo);
  FORWARD(clSetKernelArg);
  FORWARD(clEnqueueNDRangeKernel);
  return table;
}

cl_int list_platforms(cl_uint /*capacity*/, cl_platform_id* platforms, cl_uint* count) {
  static const cl_icd_dispatch table = make_table();
  static const cl_icd_dispatch* platform = &table;
  if (platforms != nullptr) *platforms = reinterpret_cast<cl_platform_id>(&platform);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

}  // namespace

extern "C" __declspec(dllexport) void* clGetExtensionFunctionAddress(const char* name) {
  const bool is_known = name == std::string_view{"clIcdGetPlatformIDsKHR"};
  return is_known ? reinterpret_cast<void*>(list_platforms) : nullptr;
}
