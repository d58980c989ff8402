// A register-tiled matrix product, tuned by `koine::tune`, against cuBLAS in plain FP32.

#include <cmath>
#include <iostream>

#include "harness/bench.hpp"
#include "harness/cuda.hpp"

namespace koine::bench {
namespace {

/// Its default mode computes SGEMM in FP32, without the tensor cores.
class Cublas {
 public:
  explicit Cublas(int ordinal) {
    require(bool{library_}, library_.explain_absence("cuBLAS"));
    check_cuda(api_.retain_context(&context_, ordinal));
    check_cuda(api_.set_context(context_));
    require(library_.find<int(Handle**)>("cublasCreate_v2")(&handle_) == 0, "starting cuBLAS");
    check_cuda(api_.set_context(nullptr));
  }

  /// Row-major, so cuBLAS is asked for the transposed product. Waits.
  void multiply(int n, CUdeviceptr a, CUdeviceptr b, CUdeviceptr c, int repeats) {
    auto* sgemm =
        library_.find<int(Handle*, int, int, int, int, int, const float*, CUdeviceptr, int,
                          CUdeviceptr, int, const float*, CUdeviceptr, int)>("cublasSgemm_v2");
    const float one = 1, zero = 0;
    check_cuda(api_.set_context(context_));
    for (int i = 0; i < repeats; ++i)
      require(sgemm(handle_, 0, 0, n, n, n, &one, b, n, a, n, &zero, c, n) == 0, "cublasSgemm");
    check_cuda(api_.wait_for_stream(nullptr));
    check_cuda(api_.set_context(nullptr));
  }

 private:
  struct Handle;

  backend::cuda::Api api_{os::SharedLibrary{"KOINE_CUDA_LIBRARY", {"libcuda.so.1"}}};
  os::SharedLibrary library_{"KOINE_CUBLAS_LIBRARY", {"libcublas.so.13", "libcublas.so.12"}};
  CUcontext context_ = nullptr;
  Handle* handle_ = nullptr;
};

void measure_sgemm(Bench& bench) {
  if (!bench.is_cuda()) return;
  constexpr int n = 4096, repeats = 4;
  constexpr std::size_t count = std::size_t{n} * n;
  const std::vector<float> a = random_floats(count, 12), b = random_floats(count, 13);
  const Buffer<float> product{bench.queue, count};

  const Tunable sgemm{{Source::from_file(kernel_path("sgemm.cl"))}, "sgemm"};
  const Search search{
      .macros = {{"BM", {128, 256}},
                 {"BN", {64, 128, 256}},
                 {"BK", {8, 16}},
                 {"TM", {8, 16}},
                 {"TN", {8, 16}}},
      .range =
          [](const Macros& m) {
            return Range{n / m.at("TN") * (m.at("BM") / m.at("TM")), n / m.at("BM")};
          },
      .arguments = {n, Buffer{bench.queue, a}, Buffer{bench.queue, b}, product},
  };
  const Variant best = tune(bench.queue, sgemm, search);
  std::cout << "  the best SGEMM is " << best.flags() << '\n';
  const Kernel kernel =
      Program::from_sources(bench.device, sgemm.sources, best.applied_to(sgemm.options))
          .kernel("sgemm");
  const Range range = best.applied_to(search.range(best.macros));

  Cublas cublas{static_cast<int>(bench.device.info().index)};
  const auto baseline_a = bench.baseline->upload(a), baseline_b = bench.baseline->upload(b);
  const auto baseline_product = bench.baseline->allocate(product.size_bytes());
  const Work koine = [&] {
    for (int i = 0; i < repeats; ++i) bench.queue.launch(kernel, range, search.arguments);
    bench.queue.wait();
  };
  const std::vector<double> seconds =
      race({koine, [&] { cublas.multiply(n, baseline_a, baseline_b, baseline_product, repeats); }});
  require(std::ranges::equal(bench.queue.read(product),
                             bench.baseline->download<float>(baseline_product, count),
                             [](float x, float y) { return std::abs(x - y) <= 1e-4F * y; }),
          "the two products differ");
  const double trillions = 2e-12 * repeats * n * n * n;
  bench.report(
      {"tuned SGEMM, 4096", "TFLOP/s", trillions / seconds[0], "cuBLAS", trillions / seconds[1]},
      0.8);
}

const Registration tuned_product{"sgemm", measure_sgemm};

}  // namespace
}  // namespace koine::bench
