// A plain OpenCL program, for `koine-bench platform`. Its argument is a device's name. It prints
// where that device is, as clpeak counts, then lines of `NAME : UNIT : FIGURE`.

#include <clblast_c.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <functional>
#include <iostream>
#include <random>
#include <stdexcept>
#include <vector>

#include "opencl_device.hpp"

namespace {

double median_seconds(const std::function<void()>& work) {
  std::array<double, 16> times{};
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    time = std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// After long enough for the optimiser to have chosen.
double steady_seconds(const std::function<void()>& work) {
  work();
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds{2};
  while (std::chrono::steady_clock::now() < end) work();
  return median_seconds(work);
}

/// All that a short program does between building its kernel and ending, each timed once.
void time_short_lives(cl_context context, cl_device_id device) {
  const char* source = "kernel void k(global float* x) { x[get_global_id(0)] += 1; }";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  expect_success(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "k", nullptr);
  struct Life {
    const char* name;
    std::size_t buffers;
    std::size_t floats;
    int launches;  ///< On each buffer.
    bool reads_after_each;
  };
  for (const auto& [name, buffers, floats, launches, reads_after_each] :
       {Life{"3 buffers of 4 MB", 3, 1 << 20, 2, false},
        {"40 buffers of 64 KB", 40, 1 << 14, 1, false},
        {"1,000 launches", 1, 1 << 16, 1000, false},
        {"200 launches and reads", 1, 1 << 10, 200, true}}) {
    std::vector<std::vector<float>> data(buffers, std::vector<float>(floats, 1));
    const auto start = std::chrono::steady_clock::now();
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    std::vector<cl_mem> memories;
    const std::size_t size = floats * sizeof(float);
    for (std::vector<float>& values : data) {
      cl_mem memory = memories.emplace_back(clCreateBuffer(context, 0, size, nullptr, nullptr));
      clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, size, values.data(), 0, nullptr, nullptr);
      clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(&memory));
      for (int done = 1; done <= launches; ++done) {
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &floats, nullptr, 0, nullptr, nullptr);
        if (reads_after_each || done == launches)
          clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, size, values.data(), 0, nullptr, nullptr);
      }
    }
    std::ranges::for_each(memories, clReleaseMemObject);
    clReleaseCommandQueue(queue);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    if (data.back().back() != static_cast<float>(1 + launches))
      throw std::runtime_error{"a short life went wrong"};
    std::cout << "short life, " << name << " : ms : " << time.count() << '\n';
  }
}

void time_launches(cl_context context, cl_command_queue queue) {
  const char* source =
      "kernel void k(global int* x, int n) { if (get_global_id(0) == 0) *x += n; }";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  expect_success(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "k", nullptr);
  int total = 0;
  int launches = 0;
  cl_mem counter = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof total, &total, nullptr);
  const auto launch = [&](cl_event* event) {
    const std::size_t items = 64;
    const int one = 1;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(&counter));
    clSetKernelArg(kernel, 1, sizeof one, &one);
    expect_success(
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &items, 0, nullptr, event));
    ++launches;
  };
  const auto report = [&](const char* name, const std::function<void()>& step) {
    constexpr int steps = 2000;
    const double seconds = median_seconds([&] {
      for (int i = 0; i < steps; ++i) step();
      clFinish(queue);
    });
    std::cout << name << " : us : " << seconds / steps * 1e6 << '\n';
  };
  report("launch", [&] { launch(nullptr); });
  report("launch, event dropped", [&] {
    cl_event event = nullptr;
    launch(&event);
    clReleaseEvent(event);
  });
  cl_event last = clCreateUserEvent(context, nullptr);
  report("launch, event kept", [&] {
    cl_event before = last;
    launch(&last);
    clReleaseEvent(before);
  });
  report("launch and wait", [&] {
    launch(nullptr);
    clFinish(queue);
  });
  clEnqueueReadBuffer(queue, counter, CL_TRUE, 0, sizeof total, &total, 0, nullptr, nullptr);
  if (total != launches) throw std::runtime_error{"launches were lost"};
}

void time_sgemm(cl_context context, cl_command_queue queue, std::size_t n) {
  std::vector<float> a(n * n);
  std::mt19937 dice{1};
  std::ranges::generate(a, [&] { return std::uniform_real_distribution<float>{}(dice); });
  const std::size_t size = a.size() * sizeof(float);
  cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, a.data(), nullptr);
  cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, a.data(), nullptr);
  const double seconds = median_seconds([&] {
    expect_success(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, n, n,
                                n, 1, in, 0, n, in, 0, n, 0, out, 0, n, &queue, nullptr));
    clFinish(queue);
  });
  std::vector<float> c(a.size());
  clEnqueueReadBuffer(queue, out, CL_TRUE, 0, size, c.data(), 0, nullptr, nullptr);
  for (std::size_t i = 0; i < c.size(); i += 100'003) {
    double sum = 0;
    for (std::size_t j = 0; j < n; ++j) sum += double{a[i / n * n + j]} * a[j * n + i % n];
    if (!(std::abs(c[i] - sum) < 1e-4 * sum)) throw std::runtime_error{"the product is wrong"};
  }
  std::cout << "CLBlast SGEMM " << n << " : GFLOP/s : " << 2 * std::pow(n, 3) / seconds / 1e9
            << '\n';
}

/// The mean of 5 by 5 pixels, on an image of bytes or of floats.
template <class Channel>
void time_image_stencil(cl_context context, cl_command_queue queue, const char* name,
                        cl_image_format format, std::size_t channels) {
  const char* source = R"(kernel void k(read_only image2d_t in, write_only image2d_t out) {
    const sampler_t edges = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;
    for (int y = -2; y <= 2; ++y)
      for (int x = -2; x <= 2; ++x) sum += read_imagef(in, edges, at + (int2)(x, y));
    write_imagef(out, at, sum * (1.0f / 25));
  })";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  expect_success(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "k", nullptr);
  constexpr std::size_t side = 4096;
  std::vector<Channel> pixels(side * side * channels);
  std::mt19937 dice{1};
  std::ranges::generate(pixels, [&] { return static_cast<Channel>(dice() % 256); });
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, side, side};
  std::array<cl_mem, 2> images{};
  for (cl_uint i = 0; i < images.size(); ++i) {
    images[i] =
        clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data(), nullptr);
    expect_success(clSetKernelArg(kernel, i, sizeof(cl_mem), static_cast<void*>(&images[i])));
  }
  const std::array<std::size_t, 3> origin{}, region{side, side, 1};
  const double seconds = steady_seconds([&] {
    expect_success(clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, region.data(), nullptr, 0,
                                          nullptr, nullptr));
    clFinish(queue);
  });
  std::vector<Channel> means(pixels.size());
  clEnqueueReadImage(queue, images[1], CL_TRUE, origin.data(), region.data(), 0, 0, means.data(), 0,
                     nullptr, nullptr);
  for (std::size_t d = 0; d + 4 < side; d += 101) {
    const auto index = [&](std::size_t x, std::size_t y) {
      return ((d + y) * side + d + x) * channels;
    };
    double sum = 0;
    for (std::size_t i = 0; i < 25; ++i) sum += pixels[index(i % 5, i / 5)];
    if (!(std::abs(means[index(2, 2)] - sum / 25) < 0.6))
      throw std::runtime_error{"the mean is wrong"};
  }
  std::cout << "image stencil, " << name << " : Gpixel/s : " << side * side / seconds / 1e9 << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  try {
    cl_device_id device = find_device(argc > 1 ? argv[1] : "");
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    time_short_lives(context, device);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    time_launches(context, queue);
    for (const std::size_t n : {1024, 4096}) time_sgemm(context, queue, n);
    time_image_stencil<cl_uchar>(context, queue, "RGBA bytes", {CL_RGBA, CL_UNORM_INT8}, 4);
    time_image_stencil<cl_uchar>(context, queue, "R bytes", {CL_R, CL_UNORM_INT8}, 1);
    time_image_stencil<cl_float>(context, queue, "RGBA floats", {CL_RGBA, CL_FLOAT}, 4);
    time_image_stencil<cl_float>(context, queue, "R floats", {CL_R, CL_FLOAT}, 1);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
