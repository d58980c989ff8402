// A plain OpenCL program, for `koine-bench first-results`. Its argument is a device's name. After a
// first line, it prints `NAME : ms : FIGURE` for the time from each new source to its first result.

#include <chrono>
#include <functional>
#include <random>
#include <vector>

#include "opencl_device.hpp"

namespace {

constexpr std::size_t side = 16;
constexpr std::size_t items = side * side;

/// Every kernel adds `mark` to each of its results. No cache has seen a source with this one.
struct Source {
  std::string text;
  int mark = static_cast<int>(std::random_device{}() % 1'000'000);
};

Source small_kernel() {
  Source source;
  source.text =
      "kernel void k0(global int* out) { out[get_global_id(0)] = " + std::to_string(source.mark) +
      "; }";
  return source;
}

/// Each has a loop, a branch and some maths. Given zeros, all that comes to zero.
Source hundred_kernels() {
  Source source;
  for (int k = 0; k < 100; ++k) {
    source.text += "kernel void k" + std::to_string(k) + R"((global int* out) {
  const size_t i = get_global_id(0);
  float x = out[i], sum = 0;
  for (int step = 0; step <= out[i]; ++step) {
    x = x > 1 ? sqrt(x) : x * )" +
                   std::to_string(k + 2) + R"(;
    sum += fmin(x, exp(-x)) / (1 + step);
  }
  out[i] = (int)sum + )" +
                   std::to_string(source.mark) + ";\n}\n";
  }
  return source;
}

Source image_reads() {
  Source source;
  source.text = R"(constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void k0(global int* out, read_only image2d_t in) {
  const int2 at = (int2)(get_global_id(0) % 16, get_global_id(0) / 16);
  float4 sum = 0;
)";
  for (int i = 0; i < 25; ++i) {
    source.text += "  sum += read_imagef(in, edge, at + (int2)(" + std::to_string(i % 5 - 2) +
                   ", " + std::to_string(i / 5 - 2) + "));\n";
  }
  source.text += "  out[get_global_id(0)] = (int)(sum.x + sum.y + sum.z + sum.w) + " +
                 std::to_string(source.mark) + ";\n}\n";
  return source;
}

class Client {
 public:
  explicit Client(cl_device_id device)
      : context_{clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr)},
        queue_{clCreateCommandQueue(context_, device, 0, nullptr)} {}

  cl_mem black_image() const {
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    cl_image_desc shape{};
    shape.image_type = CL_MEM_OBJECT_IMAGE2D;
    shape.image_width = shape.image_height = side;
    std::vector<cl_uint> pixels(items);
    return clCreateImage(context_, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data(), nullptr);
  }

  /// Launches its first `kernels` once each.
  void time(const char* name, const Source& source, int kernels, cl_mem image = nullptr) const {
    std::vector<int> values(items);
    const std::size_t size = items * sizeof(int);
    std::vector<cl_mem> outputs(static_cast<std::size_t>(kernels));
    for (cl_mem& out : outputs) {
      out = clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR, size, values.data(), nullptr);
    }

    const auto start = std::chrono::steady_clock::now();
    const char* text = source.text.c_str();
    cl_program program = clCreateProgramWithSource(context_, 1, &text, nullptr, nullptr);
    expect_success(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      launch(clCreateKernel(program, ('k' + std::to_string(k)).c_str(), nullptr), outputs[k],
             image);
    }
    for (cl_mem out : outputs) {
      expect_success(
          clEnqueueReadBuffer(queue_, out, CL_TRUE, 0, size, values.data(), 0, nullptr, nullptr));
      if (values != std::vector(items, source.mark)) throw std::runtime_error{"a wrong result"};
    }
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    std::cout << name << " : ms : " << taken.count() << '\n';
  }

 private:
  void launch(cl_kernel kernel, cl_mem out, cl_mem image) const {
    expect_success(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(&out)));
    if (image != nullptr) {
      expect_success(clSetKernelArg(kernel, 1, sizeof(cl_mem), static_cast<void*>(&image)));
    }
    expect_success(
        clEnqueueNDRangeKernel(queue_, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
  }

  cl_context context_;
  cl_command_queue queue_;
};

}  // namespace

int main(int argc, char** argv) {
  try {
    const Client client{find_device(argc > 1 ? argv[1] : "")};
    client.time("a process's first program", small_kernel(), 1);
    for (int i = 0; i < 5; ++i) client.time("each later small program", small_kernel(), 1);
    client.time("one kernel of 100", hundred_kernels(), 1);
    client.time("all 100, each launched once", hundred_kernels(), 100);
    client.time("a kernel with 25 image reads", image_reads(), 1, client.black_image());
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
