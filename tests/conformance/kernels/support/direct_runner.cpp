// Runs the kernel tests' sources on the first OpenCL device, with no part of Koine's compiler.

#include <CL/cl.h>
#include <doctest/doctest.h>

#include <map>
#include <stdexcept>

#include "kernels/support/runner.hpp"
#include "support/formatted.hpp"

namespace koine::conformance {
namespace {

void check(cl_int status, const char* action) {
  if (status != CL_SUCCESS) throw std::runtime_error{formatted("cannot {}: {}", action, status)};
}

template <class Object, class... Parameters, class... Arguments>
Object create(const char* action, Object (*function)(Parameters...), Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  Object object = function(arguments..., &status);
  check(status, action);
  return object;
}

/// Its objects last as long as the process.
struct Driver {
  Driver() {
    cl_platform_id platform = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr), "find an OpenCL platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "find a device");
    context = create("make a context", clCreateContext, nullptr, 1U, &device, nullptr, nullptr);
    queue = create("make a queue", clCreateCommandQueue, context, device, 0U);
  }

  cl_program build(const KernelSource& source) {
    cl_program& program = programs[source.options + '\n' + source.text];
    if (program != nullptr) return program;
    const char* text = source.text.c_str();
    program = create("make a program", clCreateProgramWithSource, context, 1U, &text, nullptr);
    if (clBuildProgram(program, 1, &device, source.options.c_str(), nullptr, nullptr) !=
        CL_SUCCESS) {
      std::string log(1 << 20, '\0');
      clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
      throw std::runtime_error{log.substr(0, log.find('\0'))};
    }
    return program;
  }

  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  std::map<std::string, cl_program> programs;
};

Driver& driver() {
  static Driver only;
  return only;
}

}  // namespace

void skip(const std::string& reason) { MESSAGE("skipped: ", reason); }

Subject subject() { return {.is_reference = true, .has_fp64 = true, .max_group_size = 1024}; }

void run_kernel(const KernelSource& source, const std::string& name, const Range& range,
                const std::vector<std::span<std::byte>>& buffers) {
  cl_kernel kernel =
      create("find the kernel", clCreateKernel, driver().build(source), name.c_str());
  std::vector<cl_mem> copies;
  for (const std::span<std::byte> bytes : buffers) {
    copies.push_back(create("make a buffer", clCreateBuffer, driver().context,
                            cl_mem_flags{CL_MEM_COPY_HOST_PTR}, bytes.size(), bytes.data()));
    check(clSetKernelArg(kernel, static_cast<cl_uint>(copies.size() - 1), sizeof(cl_mem),
                         static_cast<const void*>(&copies.back())),
          "set an argument");
  }
  const bool has_local_size = range.local_size()[0] != 0;
  check(clEnqueueNDRangeKernel(driver().queue, kernel, range.dimensions(),
                               range.global_offset().data(), range.global_size().data(),
                               has_local_size ? range.local_size().data() : nullptr, 0, nullptr,
                               nullptr),
        "launch");
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    check(clEnqueueReadBuffer(driver().queue, copies[i], CL_TRUE, 0, buffers[i].size(),
                              buffers[i].data(), 0, nullptr, nullptr),
          "read");
    clReleaseMemObject(copies[i]);
  }
  clReleaseKernel(kernel);
}

}  // namespace koine::conformance
