// Everyday kernels against their hand-written twins.

#include <algorithm>
#include <cmath>
#include <variant>

#include "harness/bench.hpp"

namespace koine::bench {
namespace {

/// A kernel that takes its output, its inputs, then one number.
struct Workload {
  std::string kernel;
  std::vector<const std::vector<float>*> inputs;
  std::size_t output_size = 0;
  std::variant<int, float> number;
  Range range;
  /// Where Koine is left to choose, the baseline gets the best of these.
  std::vector<Range> baseline_ranges;
  std::string unit;
  double billions = 0;  ///< Of bytes or operations in one launch.
  std::function<double(std::size_t)> expected;
};

void check_samples(const Workload& work, const std::vector<float>& output, const char* whose) {
  const std::size_t step = (output.size() / 257) | 1;
  for (std::size_t i = 0; i < output.size(); i += step) {
    const double expected = work.expected(i);
    require(std::abs(output[i] - expected) <= 2e-3 * std::max(std::abs(expected), 1.0),
            work.kernel + " by " + whose);
  }
}

/// For a CPU. The baseline's contestants share their buffers and so warm the cache for each other,
/// so Koine, which is the first, gets as many turns as all of them. A run takes twice as long
/// whenever two threads meet on one core, so the best time of each side counts.
std::vector<double> best_times(const std::vector<Work>& contestants) {
  constexpr std::size_t turns = 4;
  const std::size_t half = turns * (contestants.size() - 1);
  std::vector<Work> repeated(half, contestants.front());
  for (const Work& work : std::span{contestants}.subspan(1))
    repeated.insert(repeated.end(), turns, work);
  const std::vector<std::vector<double>> times = times_of_rounds(repeated, 9);
  std::vector<double> best(2, INFINITY);
  for (std::size_t i = 0; i < times.size(); ++i)
    best[i / half] = std::min(best[i / half], std::ranges::min(times[i]));
  return best;
}

void compare(Bench& bench, const Workload& work) {
  const int launches = bench.is_gpu() ? 10 : 1;
  const Kernel kernel = bench.kernel("everyday", work.kernel);
  Baseline& baseline = *bench.baseline;
  const Buffer<float> output{bench.queue, work.output_size, 0.0F};
  const auto baseline_output = baseline.upload(std::vector<float>(work.output_size));
  std::vector<Argument> arguments{output};
  std::vector<Baseline::Value> values{baseline_output};
  for (const std::vector<float>* input : work.inputs) {
    arguments.emplace_back(Buffer<float>{bench.queue, *input});
    values.emplace_back(baseline.upload(*input));
  }
  std::visit(
      [&](auto number) {
        arguments.emplace_back(number);
        values.emplace_back(number);
      },
      work.number);

  bench.settle(kernel, work.range, arguments);
  std::vector<Work> contestants{[&] {
    for (int i = 0; i < launches; ++i) bench.queue.launch(kernel, work.range, arguments);
    bench.queue.wait();
  }};
  for (const Range& range :
       work.baseline_ranges.empty() ? std::vector{work.range} : work.baseline_ranges) {
    contestants.emplace_back(
        [&, launch = baseline.launcher("everyday", work.kernel, range, values)] {
          for (int i = 0; i < launches; ++i) launch();
          baseline.wait();
        });
  }
  const std::vector<double> seconds =
      bench.is_gpu() ? race(contestants, 7) : best_times(contestants);
  check_samples(work, bench.queue.read(output), "Koine");
  check_samples(work, baseline.download<float>(baseline_output, work.output_size), "the baseline");
  const double best = *std::min_element(seconds.begin() + 1, seconds.end());
  const double amount = work.billions * launches;
  bench.report({work.kernel, work.unit, amount / seconds[0], baseline.name(), amount / best}, 0.97);
  bench.report_checked("everyday", work.kernel, work.range, arguments);
  baseline.free_all();
}

void compare_memory_bound(Bench& bench) {
  const int side = bench.is_gpu() ? 8192 : 2048;
  const std::size_t width = side;
  const std::size_t n = width * width;
  const auto gigabytes = static_cast<double>(n * sizeof(float)) / 1e9;
  const auto a = random_floats(n, 1);
  const auto b = random_floats(n, 2);
  const Range line{n};
  compare(bench, {"triad",
                  {&a, &b},
                  n,
                  3.0F,
                  line,
                  {line.local(128), line.local(256), line.local(512), line.local(1024)},
                  "GB/s",
                  3 * gigabytes,
                  [&](std::size_t i) { return a[i] + 3.0 * b[i]; }});

  const std::size_t groups = bench.is_gpu() ? 4096 : 8192;
  const auto partial_sum = [&](std::size_t group) {
    double sum = 0;
    for (std::size_t start = group * 256; start < n; start += groups * 256) {
      for (std::size_t i = start; i < start + 256; ++i) sum += double{a[i]} * b[i];
    }
    return sum;
  };
  compare(bench, {"dot_product",
                  {&a, &b},
                  groups,
                  side * side,
                  Range{groups * 256}.local(256),
                  {},
                  "GB/s",
                  2 * gigabytes,
                  partial_sum});

  compare(bench, {"transpose",
                  {&a},
                  n,
                  side,
                  Range{side, side / 4}.local(32, 8),
                  {},
                  "GB/s",
                  2 * gigabytes,
                  [&](std::size_t i) { return a[i % width * width + i / width]; }});

  const Range grid{side, side};
  const auto average = [&](std::size_t i) {
    const bool is_edge = i < width || i >= n - width || (i + 1) % width < 2;
    return is_edge ? 0 : 0.2 * (a[i] + a[i - 1] + a[i + 1] + a[i - width] + a[i + width]);
  };
  compare(bench, {"stencil",
                  {&a},
                  n,
                  side,
                  grid,
                  {grid.local(32, 8), grid.local(64, 4), grid.local(128, 2), grid.local(256, 1),
                   grid.local(32, 16), grid.local(128, 4)},
                  "GB/s",
                  2 * gigabytes,
                  average});
}

void compare_matrix_product(Bench& bench) {
  const int side = bench.is_gpu() ? 2048 : 512;
  const std::size_t n = side;
  const auto a = random_floats(n * n, 3);
  const auto b = random_floats(n * n, 4);
  const auto element = [&](std::size_t i) {
    double sum = 0;
    for (std::size_t k = 0; k < n; ++k) sum += double{a[i / n * n + k]} * b[k * n + i % n];
    return sum;
  };
  compare(bench, {"matrix_product",
                  {&a, &b},
                  n * n,
                  side,
                  Range{n, n}.local(16, 16),
                  {},
                  "GFLOP/s",
                  2e-9 * side * side * side,
                  element});
}

void compare_n_body(Bench& bench) {
  const int count = bench.is_gpu() ? 1 << 16 : 4096;
  const std::size_t n = count;
  const auto bodies = random_floats(4 * n, 5);
  const auto acceleration = [&](std::size_t i) {
    const std::size_t axis = i % 4;
    double sum = 0;
    for (std::size_t other = 0; axis < 3 && other < bodies.size(); other += 4) {
      const auto distance = [&](std::size_t d) { return bodies[other + d] - bodies[i - axis + d]; };
      double square = 0.01;
      for (std::size_t d = 0; d < 3; ++d) square += double{distance(d)} * distance(d);
      sum += bodies[other + 3] / (square * std::sqrt(square)) * distance(axis);
    }
    return sum;
  };
  compare(bench, {"n_body",
                  {&bodies},
                  4 * n,
                  count,
                  Range{n}.local(256),
                  {},
                  "Gpairs/s",
                  1e-9 * count * count,
                  acceleration});
}

const Registration everyday{"everyday", [](Bench& bench) {
                              compare_memory_bound(bench);
                              compare_matrix_product(bench);
                              compare_n_body(bench);
                            }};

}  // namespace
}  // namespace koine::bench
