// An OpenCL program that looks at no status. It first gives an argument the wrong size. It prints, and writes one element too many. With an argument, it does not even wait.

#include <CL/cl.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  (void)argv;
  const char* source =
      "kernel void spill(global int* data, int n) {\n"
      "  printf(\"writing element %d\\n\", n);\n"
      "  data[n] = 1;\n"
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
  clEnqueueTask(queue, kernel, 0, NULL, NULL);
  if (argc > 1) exit(0);
  clEnqueueReadBuffer(queue, whole, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  return 0;
}
