#include "harness/corpus.hpp"

namespace koine::bench {
namespace {

RandomArray floats(int count) { return {RandomArray::Element::f32, count}; }
RandomArray ints(int count, int bound) { return {RandomArray::Element::i32, count, bound}; }
RandomArray bytes(int count) { return {RandomArray::Element::u8, count, 256}; }

}  // namespace

// The sample was fixed before any tuning. It may grow, but no kernel leaves it.
// clang-format off
const std::vector<CorpusKernel> corpus{
    {"heat_step", {256, 8192, 32768}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), n}}; }},
    {"smooth_volume", {32, 256, 1024}, [](int n) { return PlainLaunch{{n * n * n}, floats(n * n * n), {floats(n * n * n), n}}; }},
    {"convolve_7x7", {256, 4096, 32768}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), floats(49), n}}; }},
    {"sobel_bytes", {256, 8192, 32768}, [](int n) { return PlainLaunch{{n, n}, bytes(n * n), {bytes(n * n), n}}; }},
    {"game_of_life", {256, 4096, 32768}, [](int n) { return PlainLaunch{{n, n}, ints(n * n, 2), {ints(n * n, 2), n}}; }},
    {"matrix_vector", {1 << 14, 1 << 16, 1 << 20}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n * 1024), floats(1024), n, 1024}}; }},
    {"softmax_rows", {1 << 15, 1 << 17, 1 << 22}, [](int n) { return PlainLaunch{{n}, floats(n * 256), {floats(n * 256), n, 256}}; }},
    {"running_sums", {1 << 15, 1 << 17, 1 << 22}, [](int n) { return PlainLaunch{{n}, ints(n * 256, 99), {ints(n * 256, 99), n, 256}}; }},
    {"column_means", {1 << 14, 1 << 16, 1 << 20}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n * 1024), 1024, n}}; }},
    {"matrix_product", {256, 2048, 4096}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), floats(n * n), n}}; }},
    {"add_matrix_product", {256, 2048, 4096}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), floats(n * n), n}}; }},
    {"sparse_matrix_vector", {1 << 16, 1 << 21, 1 << 26}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n * 16), ints(n * 16, n), floats(n), n, 16}}; }},
    {"histogram", {1 << 16, 1 << 26, 1 << 28}, [](int n) { return PlainLaunch{{n}, ints(256, 99), {bytes(n), n}}; }},
    {"move_particles", {1 << 16, 1 << 23, 1 << 27}, [](int n) { return PlainLaunch{{n}, floats(n * 7), {0x1p-7F, n}}; }},
    {"nearest_centre", {1 << 16, 1 << 24, 1 << 28}, [](int n) { return PlainLaunch{{n}, ints(n, 16), {floats(n * 3), floats(16 * 3), 16, n}}; }},
    {"all_pairs", {1 << 14, 1 << 16, 1 << 17}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n * 3), n}}; }},
    {"transpose", {256, 8192, 32768}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), n}}; }},
    {"mandelbrot", {256, 4096, 32768}, [](int n) { return PlainLaunch{{n, n}, ints(n * n, 99), {3.0F / static_cast<float>(n), n}}; }},
    {"hash_words", {1 << 16, 1 << 22, 1 << 30}, [](int n) { return PlainLaunch{{n}, ints(n, 99), {ints(n, 1 << 24), n}}; }},
    {"find_in_sorted", {1 << 16, 1 << 22, 1 << 30}, [](int n) { return PlainLaunch{{n}, ints(n, 99), {ints(1 << 20, 128), 1 << 20, n}}; }},
    {"price_options", {1 << 16, 1 << 24, 1 << 30}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n), floats(n), n}}; }},
    {"halve_image", {256, 2048, 16384}, [](int n) { return PlainLaunch{{n, n}, bytes(n * n), {bytes(4 * n * n), n}}; }},
    {"luma_to_rgb", {256, 4096, 16384}, [](int n) { return PlainLaunch{{n, n}, bytes(3 * n * n), {bytes(n * n), bytes(n * n / 2), n}}; }},
    {"blur_columns", {256, 4096, 32768}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), floats(11), 5, n}}; }},
    {"dilate", {256, 4096, 32768}, [](int n) { return PlainLaunch{{n, n}, bytes(n * n), {bytes(n * n), n}}; }},
    {"shear_image", {256, 4096, 32768}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), n}}; }},
    {"normalize_rows", {1 << 15, 1 << 17, 1 << 21}, [](int n) { return PlainLaunch{{n}, floats(n * 384), {floats(n * 384), floats(384), n, 384}}; }},
    {"add_bias", {1 << 16, 1 << 24, 1 << 30}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(96), 96, n}}; }},
    {"look_up_embeddings", {1 << 16, 1 << 24, 1 << 30}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(50000 * 256), ints(n / 256, 50000), 256, n}}; }},
    {"best_class", {1 << 16, 1 << 21, 1 << 26}, [](int n) { return PlainLaunch{{n}, ints(n, 10), {floats(n * 10), 10, n}}; }},
    {"pairwise_distances", {256, 2048, 8192}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * 64), floats(n * 64), 64, n}}; }},
    {"filter_signal", {1 << 16, 1 << 24, 1 << 30}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n + 31), floats(31), 31, n}}; }},
    {"curl_step", {256, 4096, 32768}, [](int n) { return PlainLaunch{{n, n}, floats(n * n), {floats(n * n), floats(n * n), n}}; }},
    {"shortest_paths", {256, 4096, 32768}, [](int n) { return PlainLaunch{{n, n}, ints(n * n, 99), {ints(n * n, 999), 7, n}}; }},
    {"sum_neighbours", {1 << 16, 1 << 22, 1 << 27}, [](int n) { return PlainLaunch{{n}, floats(n), {floats(n), ints(n, 9), ints(n * 8, n), n}}; }},
    {"count_matches", {1 << 16, 1 << 24, 1 << 30}, [](int n) { return PlainLaunch{{n}, ints(1, 99), {bytes(n + 8), bytes(8), 8, n}}; }},
    {"sum_groups", {1 << 16, 1 << 21, 1 << 26}, [](int n) { return PlainLaunch{Range{n}.local(256), ints(n / 256, 99), {ints(n * 16, 99), 16}}; }},
    {"scan_groups", {1 << 16, 1 << 24, 1 << 30}, [](int n) { return PlainLaunch{Range{n}.local(256), ints(n, 99), {ints(n, 99)}}; }},
    {"tiled_product", {256, 2048, 4096}, [](int n) { return PlainLaunch{Range{n, n}.local(16, 16), floats(n * n), {floats(n * n), floats(n * n), n}}; }},
    {"tiled_transpose", {256, 4096, 32768}, [](int n) { return PlainLaunch{Range{n, n}.local(16, 16), floats(n * n), {floats(n * n), n}}; }},
};
// clang-format on

void fill_randomly(const Queue& queue, const Program& shapes, const Buffer<std::byte>& buffer,
                   const RandomArray& array, int position) {
  queue.launch(shapes.kernel(array.filler()), {array.count},
               {Argument{buffer}, position, array.bound, array.count});
}

}  // namespace koine::bench
