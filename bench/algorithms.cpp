// Reduce, scan and sort against CUB on CUDA, and against Boost.Compute on a CPU.

#include <algorithm>
#include <numeric>
#include <random>

#include "harness/bench.hpp"
#include "libraries/rival.hpp"
#include "support/os/shared_library.hpp"

namespace koine::bench {
namespace {

std::unique_ptr<Rival> open_rival(const Bench& bench, const Rival::Words& input) {
  const std::string path = kernel_path(bench.is_cuda() ? "cub.so" : "boost_compute.so");
  const os::SharedLibrary library{"KOINE_BENCH_RIVAL", {path}};
  auto* make = library.find<MakeRival>("koine_make_rival");
  if (make == nullptr)
    throw std::runtime_error{"cannot open " + path + ": build the target koine-bench-rivals"};
  return std::unique_ptr<Rival>{make(bench.device.name().c_str(), input)};
}

void compare_algorithms(Bench& bench) {
  if (bench.is_gpu() && !bench.is_cuda()) return;
  const Queue& queue = bench.queue;
  Rival::Words words(std::size_t{1} << (bench.is_cuda() ? 28 : 24));
  std::ranges::generate(words, std::mt19937{1});
  const std::unique_ptr<Rival> rival = open_rival(bench, words);
  const Buffer<std::uint32_t> input{queue, words};
  const Buffer<std::uint32_t> output{queue, words.size()};

  const auto compare = [&](const char* name, double least_on_gpu, const Work& own,
                           const Work& other) {
    std::vector<double> own_seconds;
    std::vector<double> other_seconds;
    for (int round = 0; round < (bench.is_cuda() ? 15 : 5); ++round) {
      queue.copy(input, output);
      queue.wait();
      own_seconds.push_back(seconds_of([&] {
        own();
        queue.wait();
      }));
      rival->prepare();
      other_seconds.push_back(seconds_of(other));
    }
    const double billions = 1e-9 * static_cast<double>(words.size());
    bench.report({name, "Gitems/s", billions / median(own_seconds),
                  bench.is_cuda() ? "CUB" : "Boost.Compute", billions / median(other_seconds)},
                 bench.is_cuda() ? least_on_gpu : 1);
  };

  const std::uint32_t sum = std::reduce(words.begin(), words.end());
  compare(
      "reduce", 0.98, [&] { require(reduce(queue, input) == sum, "Koine's sum"); },
      [&] { require(rival->reduce() == sum, "the rival's sum"); });
  compare(
      "exclusive scan", 0.9, [&] { exclusive_scan(queue, input, output); },
      [&] { rival->exclusive_scan(); });
  require(queue.read(output) == rival->output(), "the scan");
  compare("sort", 0.75, [&] { sort(queue, output); }, [&] { rival->sort(); });
  require(queue.read(output) == rival->output(), "the sort");
}

const Registration algorithms{"algorithms", compare_algorithms};

}  // namespace
}  // namespace koine::bench
