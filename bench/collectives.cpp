// Atomics, sub-groups and work-group collectives, against hand-written CUDA and CUB.

#include <algorithm>

#include "harness/bench.hpp"

namespace koine::bench {
namespace {

constexpr std::size_t collective_items = 1 << 26;
constexpr std::size_t collective_group = 256;

template <class T>
struct Collective {
  std::string title;
  std::string kernel;
  bool is_in_cub;
  std::vector<T> expected;  ///< What one launch adds to, or writes over, zeros.
  std::size_t work_items = collective_items;
};

template <class T>
void measure_collective(Bench& bench, const std::vector<T>& values, const Collective<T>& work) {
  const Range range = Range{work.work_items}.local(collective_group);
  const std::vector<T> zeros(work.expected.size());
  const Kernel kernel = bench.kernel("collectives", work.kernel);
  const Buffer<T> in{bench.queue, values};
  const Buffer<T> out{bench.queue, zeros};
  bench.queue.launch(kernel, range, in, out);
  require(bench.queue.read(out) == work.expected, work.title);

  // Several launches between waits, so that the time is the kernels'.
  constexpr int launches = 8;
  std::vector<Work> contestants{[&] {
    for (int i = 0; i < launches; ++i) bench.queue.launch(kernel, range, in, out);
    bench.queue.wait();
  }};
  Baseline& baseline = *bench.baseline;
  const auto baseline_in = baseline.upload(values);
  for (const char* variant : work.is_in_cub ? std::vector{"_a", "_b"} : std::vector{""}) {
    const auto baseline_out = baseline.upload(zeros);
    const Work launch =
        baseline.launcher("collectives", work.kernel + variant, range, {baseline_in, baseline_out});
    launch();
    baseline.wait();
    require(baseline.download<T>(baseline_out, zeros.size()) == work.expected,
            work.title + " in CUDA");
    contestants.emplace_back([&, launch] {
      for (int i = 0; i < launches; ++i) launch();
      baseline.wait();
    });
  }
  const std::vector<double> seconds = race(contestants);
  const double best = *std::min_element(seconds.begin() + 1, seconds.end());
  const double billions = launches * static_cast<double>(values.size()) / 1e9;
  bench.report({work.title, "Gitems/s", billions / seconds[0],
                work.is_in_cub ? "CUB" : baseline.name(), billions / best},
               work.is_in_cub ? 0.9 : 0.95);
  baseline.free_all();
}

/// Whole numbers below `limit`, so that sums of floats are exact in any order.
template <class T>
std::vector<T> random_whole_numbers(float limit) {
  std::vector<T> values(collective_items);
  std::ranges::transform(random_floats(values.size(), 8), values.begin(), [=](float x) {
    return static_cast<T>(static_cast<std::uint32_t>(x * limit));
  });
  return values;
}

template <class T>
void measure_sums(Bench& bench, const std::string& type) {
  const std::vector<T> values = random_whole_numbers<T>(100);
  const auto sums_of = [&](std::size_t run) {
    std::vector<T> sums(values.size() / run);
    for (std::size_t i = 0; i < values.size(); ++i) sums[i / run] += values[i];
    return sums;
  };
  std::vector<T> inclusive(values.size());
  std::vector<T> exclusive(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    exclusive[i] = i % collective_group == 0 ? 0 : inclusive[i - 1];
    inclusive[i] = exclusive[i] + values[i];
  }
  measure_collective<T>(bench, values,
                        {"sub-group sum, " + type, "sub_group_sum_" + type, false, sums_of(32)});
  measure_collective<T>(
      bench, values,
      {"work-group sum, " + type, "group_sum_" + type, true, sums_of(collective_group)});
  measure_collective<T>(
      bench, values,
      {"work-group inclusive scan, " + type, "inclusive_scan_" + type, true, std::move(inclusive)});
  measure_collective<T>(
      bench, values,
      {"work-group exclusive scan, " + type, "exclusive_scan_" + type, true, std::move(exclusive)});
}

void measure_histogram(Bench& bench) {
  std::vector<std::uint32_t> words = random_whole_numbers<std::uint32_t>(0x1p24F);
  std::vector<std::uint32_t> bins(256);
  for (std::uint32_t& word : words) {
    word *= 0x9e3779b1;  // Spreads 24 random bits over four bytes.
    for (int shift = 0; shift < 32; shift += 8) ++bins[word >> shift & 255];
  }
  measure_collective<std::uint32_t>(
      bench, words, {"histogram by atomics", "histogram", false, bins, collective_items / 16});
}

const Registration collectives{"collectives", [](Bench& bench) {
                                 // The bare OpenCL drivers of GPUs lack these features, so there is
                                 // no baseline.
                                 if (!bench.is_cuda()) return;
                                 measure_histogram(bench);
                                 measure_sums<int>(bench, "int");
                                 measure_sums<float>(bench, "float");
                               }};

}  // namespace
}  // namespace koine::bench
