// Plain kernels of many shapes, against the same text through nvcc or given straight to OpenCL.

#include <algorithm>
#include <array>

#include "harness/plain_launch.hpp"

namespace koine::bench {
namespace {

struct Entry {
  const char* kernel;  ///< In `kernels/shapes.cl`.
  /// Small, medium and large, on a GPU. A CPU gets an eighth of the medium one.
  std::array<int, 3> sizes;
  PlainLaunch (*launch)(int n);
};

// The sample was fixed before any tuning. It may grow, but no kernel leaves it.
// clang-format off
const std::vector<Entry> entries{
    {"heat_step", {256, 8192, 16384}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), n}}; }},
    {"smooth_volume", {32, 256, 512}, [](int n) { return PlainLaunch{{n * n * n}, floats(n * n * n), {floats(n * n * n), n}}; }},
    {"convolve_7x7", {256, 4096, 16384}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), floats(49), n}}; }},
    {"sobel_bytes", {256, 8192, 16384}, [](int n) { return PlainLaunch{{n, n}, bytes(n * n), {bytes(n * n), n}}; }},
    {"game_of_life", {256, 4096, 16384}, [](int n) { return PlainLaunch{{n, n}, ints(n * n, 2), {ints(n * n, 2), n}}; }},
    {"matrix_vector", {1 << 14, 1 << 16, 1 << 18}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n * 1024), floats(1024), n, 1024}}; }},
    {"softmax_rows", {1 << 15, 1 << 17, 1 << 20}, [](int n) { return PlainLaunch{{n}, floats(n * 256), {floats(n * 256), n, 256}}; }},
    {"running_sums", {1 << 15, 1 << 17, 1 << 20}, [](int n) { return PlainLaunch{{n}, ints(n * 256, 99), {ints(n * 256, 99), n, 256}}; }},
    {"column_means", {1 << 14, 1 << 16, 1 << 18}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n * 1024), 1024, n}}; }},
    {"matrix_product", {256, 2048, 4096}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), floats(n * n), n}}; }},
    {"add_matrix_product", {256, 2048, 4096}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), floats(n * n), n}}; }},
    {"sparse_matrix_vector", {1 << 16, 1 << 21, 1 << 24}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n * 16), ints(n * 16, n), floats(n), n, 16}}; }},
    {"histogram", {1 << 16, 1 << 26, 1 << 28}, [](int n) { return PlainLaunch{{n}, ints(256, 99), {bytes(n), n}}; }},
    {"move_particles", {1 << 16, 1 << 23, 1 << 25}, [](int n) { return PlainLaunch{{n}, floats(n * 7), {0x1p-7F, n}}; }},
    {"nearest_centre", {1 << 16, 1 << 24, 1 << 26}, [](int n) { return PlainLaunch{{n}, ints(n, 16), {floats(n * 3), floats(16 * 3), 16, n}}; }},
    {"all_pairs", {1 << 14, 1 << 16, 1 << 17}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n * 3), n}}; }},
    {"transpose", {256, 8192, 16384}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), n}}; }},
    {"mandelbrot", {256, 4096, 8192}, [](int n) { return PlainLaunch{{n, n}, ints(n * n, 99), {3.0F / static_cast<float>(n), n}}; }},
    {"hash_words", {1 << 16, 1 << 22, 1 << 26}, [](int n) { return PlainLaunch{{n}, ints(n, 99), {ints(n, 1 << 24), n}}; }},
    {"find_in_sorted", {1 << 16, 1 << 22, 1 << 26}, [](int n) { return PlainLaunch{{n}, ints(n, 99), {ints(1 << 20, 128), 1 << 20, n}}; }},
    {"price_options", {1 << 16, 1 << 24, 1 << 28}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n), floats(n), n}}; }},
    {"halve_image", {256, 2048, 8192}, [](int n) { return PlainLaunch{{n, n}, bytes(n * n), {bytes(4 * n * n), n}}; }},
    {"luma_to_rgb", {256, 4096, 8192}, [](int n) { return PlainLaunch{{n, n}, bytes(3 * n * n), {bytes(n * n), bytes(n * n / 2), n}}; }},
    {"blur_columns", {256, 4096, 16384}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), floats(11), 5, n}}; }},
    {"dilate", {256, 4096, 16384}, [](int n) { return PlainLaunch{{n, n}, bytes(n * n), {bytes(n * n), n}}; }},
    {"shear_image", {256, 4096, 16384}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), n}}; }},
    {"normalize_rows", {1 << 15, 1 << 17, 1 << 19}, [](int n) { return PlainLaunch{{n}, floats(n * 384), {floats(n * 384), floats(384), n, 384}}; }},
    {"add_bias", {1 << 16, 1 << 24, 1 << 28}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(96), 96, n}}; }},
    {"look_up_embeddings", {1 << 16, 1 << 24, 1 << 28}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(50000 * 256), ints(n / 256, 50000), 256, n}}; }},
    {"best_class", {1 << 16, 1 << 21, 1 << 24}, [](int n) { return PlainLaunch{{n}, ints(n, 10), {floats(n * 10), 10, n}}; }},
    {"pairwise_distances", {256, 2048, 8192}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * 64), floats(n * 64), 64, n}}; }},
    {"filter_signal", {1 << 16, 1 << 24, 1 << 28}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n + 31), floats(31), 31, n}}; }},
    {"curl_step", {256, 4096, 16384}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), floats(n * n), n}}; }},
    {"shortest_paths", {256, 4096, 16384}, [](int n) { return PlainLaunch{{n, n}, ints(n * n, 99), {ints(n * n, 999), 7, n}}; }},
    {"sum_neighbours", {1 << 16, 1 << 22, 1 << 25}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n), ints(n, 9), ints(n * 8, n), n}}; }},
    {"count_matches", {1 << 16, 1 << 24, 1 << 28}, [](int n) { return PlainLaunch{{n}, ints(1, 99), {bytes(n + 8), bytes(8), 8, n}}; }},
    {"sum_groups", {1 << 16, 1 << 21, 1 << 24}, [](int n) { return PlainLaunch{Range{n}.local(256), ints(n / 256, 99), {ints(n * 16, 99), 16}}; }},
    {"scan_groups", {1 << 16, 1 << 24, 1 << 28}, [](int n) { return PlainLaunch{Range{n}.local(256), ints(n, 99), {ints(n, 99)}}; }},
    {"tiled_product", {256, 2048, 4096}, [](int n) { return PlainLaunch{Range{n, n}.local(16, 16), floats(n * n), {floats(n * n), floats(n * n), n}}; }},
    {"tiled_transpose", {256, 4096, 16384}, [](int n) { return PlainLaunch{Range{n, n}.local(16, 16), floats(n * n), {floats(n * n), n}}; }},
};
// clang-format on

enum class Size : std::uint8_t { small, medium, large };

void compare_shapes(Bench& bench, Size size, const std::string& title) {
  if (!bench.is_gpu() && size != Size::medium) return;
  std::vector<double> advantages;
  for (const Entry& entry : entries) {
    const int n = entry.sizes.at(static_cast<std::size_t>(size));
    Figure figure = compare_plain_launch(bench, "shapes", entry.kernel,
                                         entry.launch(bench.is_gpu() ? n : n / 8));
    figure.name = title + " " + entry.kernel;
    bench.report(figure, 0.97);
    advantages.push_back(figure.advantage());
  }
  bench.report({title + ", geometric mean", "times", geometric_mean(advantages)});
  bench.report({title + ", median", "times", median(advantages)});
  bench.report({title + ", worst", "times", std::ranges::min(advantages)});
}

const Registration small_shapes{
    "small-shapes", [](Bench& bench) { compare_shapes(bench, Size::small, "small shapes"); }};
const Registration shapes{"shapes",
                          [](Bench& bench) { compare_shapes(bench, Size::medium, "shapes"); }};
const Registration large_shapes{
    "large-shapes", [](Bench& bench) { compare_shapes(bench, Size::large, "large shapes"); }};

}  // namespace
}  // namespace koine::bench
