// What the optimiser costs or gains a program that starts with nothing in the cache.

#include <algorithm>

#include "harness/bench.hpp"
#include "harness/programs.hpp"
#include "support/os/files.hpp"

namespace koine::bench {
namespace {

void compare_whole_runs(Bench& bench) {
  if (!bench.is_gpu()) return;
  const DeviceInfo& info = bench.device.info();
  const auto add_readings = [&](const std::string& setting, std::vector<Reading>& readings) {
    const std::string output =
        output_of({"KOINE_CACHE_MB=0", "CUDA_CACHE_DISABLE=1", "KOINE_OPTIMIZE=" + setting},
                  {os::own_binary_path() + "-whole-run", info.backend, std::to_string(info.index)});
    std::ranges::copy(client_readings(output), std::back_inserter(readings));
  };
  std::vector<Reading> on;
  std::vector<Reading> off;
  for (int round = 0; round < 3; ++round) {
    add_readings("auto", on);
    add_readings("off", off);
  }
  on = medians_of(on);
  off = medians_of(off);
  for (std::size_t i = 0; i < on.size(); ++i)
    bench.report({on[i].name, "ms", on[i].value, "KOINE_OPTIMIZE=off", off.at(i).value}, 0.97);
}

const Registration whole_runs{"whole-runs", compare_whole_runs};

}  // namespace
}  // namespace koine::bench
