// From new source to first result, in new processes with every cache off: an OpenCL program under
// `koine exec` and on the device's own OpenCL, and the algorithms.

#include <algorithm>
#include <map>

#include "harness/bench.hpp"
#include "harness/programs.hpp"
#include "support/os/files.hpp"

namespace koine::bench {
namespace {

std::vector<Reading> uncached_readings(const CommandLine& prefix, const CommandLine& command) {
  CommandLine words{"KOINE_CACHE_MB=0", "CUDA_CACHE_DISABLE=1", "POCL_KERNEL_CACHE=0"};
  words.insert(words.end(), prefix.begin(), prefix.end());
  return client_readings(output_of(words, command));
}

void measure_first_results(Bench& bench) {
  // As parts of the time on NVIDIA's OpenCL.
  const std::map<std::string, double> most_time{{"each later small program", 0.5},
                                                {"one kernel of 100", 0.3}};
  constexpr double most_for_particles = 1500;
  const DeviceInfo& info = bench.device.info();
  const CommandLine client{os::own_binary_path() + "-builds", info.name};
  const CommandLine particles{os::own_binary_path() + "-particles", info.backend,
                              std::to_string(info.index)};
  std::vector<Reading> ours;
  std::vector<Reading> theirs;
  std::vector<Reading> steps;
  for (int round = 0; round < 3; ++round) {
    std::ranges::copy(uncached_readings({}, client), std::back_inserter(theirs));
    std::ranges::copy(uncached_readings(under_koine(info), client), std::back_inserter(ours));
    std::ranges::copy(uncached_readings({}, particles), std::back_inserter(steps));
  }

  ours = medians_of(ours);
  theirs = medians_of(theirs);
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const Figure figure{ours[i].name, "ms", ours[i].value, "vendor's OpenCL", theirs.at(i).value};
    const auto most = most_time.find(figure.name);
    bench.is_cuda() ? bench.report(figure, most != most_time.end() ? 1 / most->second : 1)
                    : bench.report(figure);
  }
  const Reading step = medians_of(steps).at(0);
  bench.report({.name = step.name,
                .unit = step.unit,
                .koine = step.value,
                .target = bench.is_cuda() ? "at most 1500 ms" : "",
                .meets_target = !bench.is_cuda() || step.value <= most_for_particles});
}

const Registration first_results{"first-results", measure_first_results};

}  // namespace
}  // namespace koine::bench
