// Unchanged OpenCL programs on a GPU: under `koine exec`, and on the vendor's own OpenCL.

#include <sstream>

#include "harness/bench.hpp"
#include "harness/programs.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace koine::bench {
namespace {

/// A heading such as `Integer compute (GIOPS)` comes before lines such as `int2 : 12.5`.
std::vector<Reading> clpeak_readings(const std::string& output) {
  std::vector<Reading> readings;
  std::istringstream lines{output};
  std::string heading;
  for (std::string line; getline(lines, line);) {
    const std::size_t colon = line.find(':');
    const std::string name{trimmed(line.substr(0, colon))};
    if (colon == std::string::npos) {
      heading = name.ends_with(')') ? name : "";
    } else if (line.ends_with(" us")) {
      readings.push_back({"clpeak " + name, "us", std::stod(line.substr(colon + 1))});
    } else if (!heading.empty()) {
      const bool is_short = heading.find("24bit") != std::string::npos;
      const bool is_bytes = heading.ends_with("(GBPS)");
      readings.push_back({"clpeak " + name + (is_short ? " (24 bits)" : ""),
                          is_bytes ? "GB/s" : "Gop/s", std::stod(line.substr(colon + 1))});
    }
  }
  return readings;
}

void compare_readings(Bench& bench, const std::vector<Reading>& own,
                      const std::vector<Reading>& vendors) {
  require(!vendors.empty(), "the figures of the vendor's OpenCL");
  for (const Reading& theirs : vendors) {
    const auto ours = std::ranges::find_if(own, [&](const Reading& reading) {
      return reading.name == theirs.name && reading.unit == theirs.unit;
    });
    require(ours != own.end(), theirs.name + " under Koine");
    const Figure figure{theirs.name, theirs.unit, ours->value, "vendor's OpenCL", theirs.value};
    bench.report(figure, theirs.name.starts_with("launch") ? 1 : 0.95);
  }
}

CommandLine client_for(const Bench& bench) {
  return {os::own_binary_path() + "-opencl", bench.device.name()};
}

void measure_platform(Bench& bench) {
  if (!bench.is_cuda()) return;
  const CommandLine client = client_for(bench);
  const CommandLine prefix = under_koine(bench.device.info());
  // A process's luck with its processor counts for more than the difference, so they take turns.
  std::vector<Reading> ours;
  std::vector<Reading> theirs;
  for (int round = 0; round < 5; ++round) {
    std::ranges::copy(client_readings(output_of({}, client)), std::back_inserter(theirs));
    std::ranges::copy(client_readings(output_of(prefix, client)), std::back_inserter(ours));
  }
  compare_readings(bench, medians_of(ours), medians_of(theirs));
}

void measure_clpeak(Bench& bench) {
  if (!bench.is_cuda()) return;
  // The client begins with the numbers of the vendor's platform and device.
  std::string platform;
  std::string device;
  std::istringstream{output_of({}, client_for(bench))} >> platform >> device;
  compare_readings(bench, clpeak_readings(output_of(under_koine(bench.device.info()), {"clpeak"})),
                   clpeak_readings(output_of({}, {"clpeak", "-p", platform, "-d", device})));
}

const Registration opencl_platform{"platform", measure_platform};
const Registration clpeak{"clpeak", measure_clpeak};

}  // namespace
}  // namespace koine::bench
