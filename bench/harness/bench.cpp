#include "harness/bench.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>

#include "support/formatted.hpp"
#include "support/os/files.hpp"

namespace koine::bench {

std::unique_ptr<Baseline> Baseline::of(const std::string& backend, [[maybe_unused]] int index,
                                       [[maybe_unused]] const std::string& name) {
#ifdef KOINE_BENCH_CUDA
  if (backend == "cuda") return make_cuda_baseline(index);
#endif
#ifdef KOINE_BENCH_OPENCL
  if (backend == "opencl") return make_opencl_baseline(name);
#endif
  throw std::runtime_error{"this build has no baseline for " + backend};
}

Kernel Bench::kernel(const std::string& file, const std::string& name,
                     const BuildOptions& options) const {
  return Program::from_file(device, kernel_path(file + ".cl"), options).kernel(name);
}

void Bench::report_checked(const std::string& file, const std::string& name, const Range& range,
                           const std::vector<Argument>& arguments) {
  std::vector<Work> contestants;
  for (const char* options : {"-koine-check=bounds", ""}) {
    contestants.emplace_back([&, built = kernel(file, name, options)] {
      queue.launch(built, range, arguments);
      queue.wait();
    });
  }
  const std::vector<double> seconds = race(contestants, 5);
  report({"checked " + name, "ms", seconds[0] * 1e3, "unchecked", seconds[1] * 1e3}, 0.333);
}

void Bench::settle(const Kernel& kernel, const Range& range,
                   const std::vector<Argument>& arguments) const {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{20};
  do {
    for (int i = 0; i < 4; ++i) queue.launch(kernel, range, arguments);
    queue.wait();
  } while (!kernel.is_settled() && std::chrono::steady_clock::now() < deadline);
}

void Bench::report(Figure figure) {
  std::string line = formatted("  {:<38}{:>10.4g} {:<9}", figure.name, figure.koine, figure.unit);
  line += figure.baseline_name.empty() ? std::string(40, ' ')
                                       : formatted("{:>10.4g} {:<20}{:>7.3f}x ", figure.baseline,
                                                   figure.baseline_name, figure.advantage());
  if (figure.spread != 0) line += formatted("+-{:.1f}% ", 100 * figure.spread);
  std::cout << line << ' ' << figure.target << (figure.meets_target ? "" : "  MISSED") << '\n'
            << std::flush;
  figures.push_back(std::move(figure));
}

void Bench::report(Figure figure, double least) {
  figure.target = formatted("at least {}x", least);
  figure.meets_target = figure.advantage() >= least;
  report(std::move(figure));
}

double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double geometric_mean(const std::vector<double>& values) {
  double logarithms = 0;
  for (const double value : values) logarithms += std::log(value);
  return std::exp(logarithms / static_cast<double>(values.size()));
}

double spread_of(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t quarter = values.size() / 4;
  return (values[values.size() - 1 - quarter] - values[quarter]) / 2 / median(values);
}

std::vector<std::vector<double>> times_of_rounds(const std::vector<Work>& contestants, int rounds) {
  for (const Work& work : contestants) work();
  std::vector<std::vector<double>> times(contestants.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < times.size(); ++i) times[i].push_back(seconds_of(contestants[i]));
  }
  return times;
}

std::vector<double> race(const std::vector<Work>& contestants, int rounds) {
  const std::vector<std::vector<double>> times = times_of_rounds(contestants, rounds);
  std::vector<double> medians(times.size());
  std::ranges::transform(times, medians.begin(), median);
  return medians;
}

std::vector<float> random_floats(std::size_t count, std::uint64_t seed) {
  std::vector<float> values(count);
  for (float& value : values) {
    seed = seed * 6364136223846793005 + 1442695040888963407;
    value = static_cast<float>(static_cast<std::int32_t>(seed >> 40)) * 0x1p-24F;
  }
  return values;
}

void require(bool is_right, const std::string& what) {
  if (!is_right) throw std::runtime_error{"wrong result: " + what};
}

std::string kernel_path(const std::string& file) {
  return std::filesystem::path{os::own_binary_path()}.parent_path() / "../share/koine-bench" / file;
}

}  // namespace koine::bench
