// Plain kernels of many shapes, against the same text through nvcc or given straight to OpenCL.

#include <algorithm>

#include "harness/plain_launch.hpp"

namespace koine::bench {
namespace {

struct Entry {
  const char* kernel;  ///< In `kernels/shapes.cl`.
  int size;            ///< On a GPU, and a power of two. A CPU gets an eighth.
  PlainLaunch (*launch)(int n);
};

// The sample was fixed before any tuning. It may grow, but no kernel leaves it.
// clang-format off
const std::vector<Entry> entries{
    {"heat_step", 8192, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), n}}; }},
    {"smooth_volume", 256, [](int n) { return PlainLaunch{{n * n * n}, floats(n * n * n), {floats(n * n * n), n}}; }},
    {"convolve_7x7", 4096, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), floats(49), n}}; }},
    {"sobel_bytes", 8192, [](int n) { return PlainLaunch{{n, n}, bytes(n * n), {bytes(n * n), n}}; }},
    {"game_of_life", 4096, [](int n) { return PlainLaunch{{n, n}, ints(n * n, 2), {ints(n * n, 2), n}}; }},
    {"matrix_vector", 1 << 16, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n * 1024), floats(1024), n, 1024}}; }},
    {"softmax_rows", 1 << 17, [](int n) { return PlainLaunch{{n}, floats(n * 256), {floats(n * 256), n, 256}}; }},
    {"running_sums", 1 << 17, [](int n) { return PlainLaunch{{n}, ints(n * 256, 99), {ints(n * 256, 99), n, 256}}; }},
    {"column_means", 1 << 16, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n * 1024), 1024, n}}; }},
    {"matrix_product", 2048, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), floats(n * n), n}}; }},
    {"add_matrix_product", 2048, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), floats(n * n), n}}; }},
    {"sparse_matrix_vector", 1 << 21, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n * 16), ints(n * 16, n), floats(n), n, 16}}; }},
    {"histogram", 1 << 26, [](int n) { return PlainLaunch{{n}, ints(256, 99), {bytes(n), n}}; }},
    {"move_particles", 1 << 23, [](int n) { return PlainLaunch{{n}, floats(n * 7), {0x1p-7F, n}}; }},
    {"nearest_centre", 1 << 24, [](int n) { return PlainLaunch{{n}, ints(n, 16), {floats(n * 3), floats(16 * 3), 16, n}}; }},
    {"all_pairs", 1 << 16, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n * 3), n}}; }},
    {"transpose", 8192, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), n}}; }},
    {"mandelbrot", 4096, [](int n) { return PlainLaunch{{n, n}, ints(n * n, 99), {3.0F / static_cast<float>(n), n}}; }},
};
// clang-format on

void compare_shapes(Bench& bench) {
  std::vector<double> advantages;
  for (const Entry& entry : entries) {
    const Figure figure = compare_plain_launch(
        bench, "shapes", entry.kernel, entry.launch(bench.is_gpu() ? entry.size : entry.size / 8));
    bench.report(figure, 0.97);
    advantages.push_back(figure.advantage());
  }
  bench.report({"shapes, geometric mean", "times", geometric_mean(advantages)});
  bench.report({"shapes, median", "times", median(advantages)});
  bench.report({"shapes, worst", "times", std::ranges::min(advantages)});
}

const Registration shapes{"shapes", compare_shapes};

}  // namespace
}  // namespace koine::bench
