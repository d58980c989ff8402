// An OpenCL program that looks at no status. It first gives an argument the wrong size. It prints,
// and writes one element too many. With the argument `leave`, it does not even wait. With `race`,
// its work-items all write the first element instead.

#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  const char* mode = argc > 1 ? argv[1] : "";
  const char* source =
      "kernel void spill(global int* data, int n) {\n"
      "  printf(\"writing element %d\\n\", n);\n"
      "  data[n] = get_global_id(0);\n"
      "}\n";
  cl_device_id device;
  cl_platform_id platform;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "spill", NULL);

  // The element after the part is still the whole's, so no harm is done without a check.
  cl_int values[5] = {0};
  const cl_int count = 4;
  const cl_buffer_region region = {0, count * sizeof(cl_int)};
  cl_mem whole = clCreateBuffer(context, 0, sizeof values, NULL, NULL);
  cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
  clEnqueueWriteBuffer(queue, whole, CL_FALSE, 0, sizeof values, values, 0, NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&part);
  const cl_long wide_count = count;
  clSetKernelArg(kernel, 1, sizeof wide_count, &wide_count);
  clSetKernelArg(kernel, 1, sizeof count, &count);
  if (strcmp(mode, "race") == 0) {
    const size_t range = 3;
    clSetKernelArg(kernel, 1, sizeof *values, values);
    for (int launch = 0; launch < 2; ++launch)
      clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &range, NULL, 0, NULL, NULL);
  } else {
    clEnqueueTask(queue, kernel, 0, NULL, NULL);
  }
  if (strcmp(mode, "leave") == 0) exit(0);
  clEnqueueReadBuffer(queue, whole, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  return 0;
}
