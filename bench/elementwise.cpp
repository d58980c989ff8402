// Large 1-D maps, of which Koine runs several work-items a thread, against the same through nvcc.

#include <algorithm>
#include <cmath>
#include <random>

#include "harness/bench.hpp"
#include "support/formatted.hpp"

namespace koine::bench {
namespace {

/// Of each input. Stencils read a little beyond `n`.
constexpr std::size_t input_bytes = std::size_t{1} << 29;
constexpr std::size_t margin_bytes = std::size_t{1} << 16;

enum class Data : std::uint8_t { floats, doubles, bits };

struct PlainKernel {
  const char* name;
  Data a;
  Data b;
  std::size_t output_size;  ///< Bytes an element.
  std::size_t count;
  double least_advantage = 0.97;
};

struct RandomInput {
  Buffer<std::byte> own;
  Baseline::Memory bare = 0;
};

template <class T>
RandomInput upload_to_both(Bench& bench, const std::vector<T>& values) {
  return {Buffer<T>{bench.queue, values}.template as<std::byte>(), bench.baseline->upload(values)};
}

RandomInput random_input(Bench& bench, Data data, std::uint64_t seed) {
  constexpr std::size_t size = input_bytes + margin_bytes;
  if (data == Data::floats) return upload_to_both(bench, random_floats(size / sizeof(float), seed));
  if (data == Data::doubles) {
    const std::vector<float> floats = random_floats(size / sizeof(double), seed);
    return upload_to_both(bench, std::vector<double>(floats.begin(), floats.end()));
  }
  std::vector<std::uint64_t> words(size / sizeof(std::uint64_t));
  std::ranges::generate(words, std::mt19937_64{seed});
  return upload_to_both(bench, words);
}

/// The two compilers may fuse differently, so floats need only be close.
bool agree(const PlainKernel& kernel, const std::vector<float>& own,
           const std::vector<float>& bare) {
  if (kernel.a != Data::floats || kernel.output_size != sizeof(float)) {
    return std::memcmp(own.data(), bare.data(), own.size() * sizeof(float)) == 0;
  }
  return std::ranges::equal(own, bare, [](float x, float y) { return std::abs(x - y) <= 1e-5F; });
}

struct Advantages {
  std::vector<double> over_plain;
  std::vector<double> over_tuned;
};

void compare_plain_kernel(Bench& bench, const PlainKernel& work, const RandomInput& a,
                          const RandomInput& b, const RandomInput& out, Advantages& advantages) {
  constexpr int launches = 4;
  const Kernel kernel = bench.kernel("elementwise", work.name);
  const int n = static_cast<int>(work.count);
  bench.settle(kernel, {n}, {out.own, a.own, b.own, n});
  std::vector<Work> contestants{[&] {
    for (int i = 0; i < launches; ++i) bench.queue.launch(kernel, {n}, out.own, a.own, b.own, n);
    bench.queue.wait();
  }};
  const std::array<unsigned, 4> block_sizes{128, 256, 512, 1024};
  for (const bool is_tuned : {true, false}) {
    for (const unsigned size : block_sizes) {
      const Range range =
          Range{is_tuned ? work.count * work.output_size / 16 : work.count}.local(size);
      contestants.emplace_back(
          [&, launch = bench.baseline->launcher("elementwise",
                                                work.name + std::string{is_tuned ? "_tuned" : ""},
                                                range, {out.bare, a.bare, b.bare, n})] {
            for (int i = 0; i < launches; ++i) launch();
            bench.baseline->wait();
          });
    }
  }
  const std::vector<double> seconds = race(contestants, 5);

  const std::size_t words = work.count * work.output_size / sizeof(float);
  require(agree(work, bench.queue.read(out.own.as<float>().slice(0, words)),
                bench.baseline->download<float>(out.bare, words)),
          work.name);
  const auto first_plain = seconds.begin() + 1 + block_sizes.size();
  const double amount = 1e-9 * n * launches;
  const Figure plain{formatted("element-wise {}", work.name), "Gitems/s", amount / seconds[0],
                     "nvcc -O3", amount / *std::min_element(first_plain, seconds.end())};
  bench.report(plain, work.least_advantage);
  const Figure tuned{plain.name, plain.unit, plain.koine, "tuned CUDA",
                     amount / *std::min_element(seconds.begin() + 1, first_plain)};
  bench.report(tuned);
  bench.report_checked("elementwise", work.name, {n}, {out.own, a.own, b.own, n});
  advantages.over_plain.push_back(plain.advantage());
  advantages.over_tuned.push_back(tuned.advantage());
}

void report_mean(Bench& bench, const std::string& baseline, const std::vector<double>& advantages,
                 double least) {
  const double mean = geometric_mean(advantages);
  bench.report({.name = "element-wise, mean over " + baseline,
                .unit = "times",
                .koine = mean,
                .target = formatted("at least {}", least),
                .meets_target = mean >= least});
}

void compare_plain_kernels(Bench& bench) {
  if (!bench.is_cuda()) return;
  using enum Data;
  constexpr std::size_t words = input_bytes / 4;
  const std::vector<PlainKernel> kernels{
      {"triad", floats, floats, 4, words, 1.2},
      {"triad_double", doubles, doubles, 8, words / 2},
      {"scale", floats, floats, 4, words},
      {"leaky_relu", floats, floats, 4, words},
      {"sigmoid", floats, floats, 4, words},
      {"invert_bytes", bits, bits, 1, input_bytes, 2},
      {"mix_audio", bits, bits, 2, input_bytes / 2},
      {"quantize", floats, floats, 1, words},
      {"rgb_to_gray", bits, bits, 1, words},
      {"premultiply", bits, bits, 4, words},
      {"smooth_line", floats, floats, 4, words},
      {"blur_bytes", bits, bits, 1, words},
      {"look_up", floats, bits, 4, words},
      {"gather", floats, bits, 4, words / 2},
      {"iterate", floats, floats, 4, words / 2},
  };
  std::vector<RandomInput> first;
  std::vector<RandomInput> second;
  for (const Data data : {floats, doubles, bits}) {
    first.push_back(random_input(bench, data, 1));
    second.push_back(random_input(bench, data, 2));
  }
  const RandomInput out = upload_to_both(bench, std::vector<float>(words));
  Advantages advantages;
  for (const PlainKernel& kernel : kernels) {
    compare_plain_kernel(bench, kernel, first[static_cast<std::size_t>(kernel.a)],
                         second[static_cast<std::size_t>(kernel.b)], out, advantages);
  }
  report_mean(bench, "nvcc", advantages.over_plain, 1.15);
  report_mean(bench, "tuned CUDA", advantages.over_tuned, 0.95);
}

const Registration elementwise{"elementwise", compare_plain_kernels};

}  // namespace
}  // namespace koine::bench
