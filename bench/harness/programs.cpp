#include "harness/programs.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "harness/bench.hpp"
#include "support/environment.hpp"
#include "support/os/files.hpp"
#include "support/os/process.hpp"
#include "support/text.hpp"

namespace koine::bench {
namespace {

/// Some loaders cut this variable up as they read it.
const std::optional<std::string> driver_files = environment("OCL_ICD_FILENAMES");

}  // namespace

std::string output_of(CommandLine prefix, const CommandLine& command) {
  if (driver_files) prefix.insert(prefix.begin(), "OCL_ICD_FILENAMES=" + *driver_files);
  prefix.insert(prefix.begin(), "/usr/bin/env");
  prefix.insert(prefix.end(), command.begin(), command.end());
  const os::ProcessResult result = os::run_process(prefix, "", std::chrono::minutes{10});
  require(result.exit_status + result.signal == 0,
          command[0] + ' ' + result.ending() + result.errors);
  return result.output;
}

CommandLine under_koine(const DeviceInfo& info) {
  return {std::filesystem::path{os::own_binary_path()}.parent_path() / "koine",
          "exec",
          "--backend",
          info.backend,
          "--device",
          std::to_string(info.index),
          "--"};
}

std::vector<Reading> client_readings(const std::string& output) {
  std::vector<Reading> readings;
  std::istringstream lines{output.substr(output.find('\n') + 1)};
  for (std::string name, unit, value;
       getline(lines, name, ':') && getline(lines, unit, ':') && getline(lines, value);) {
    readings.push_back({std::string{trimmed(name)}, std::string{trimmed(unit)}, std::stod(value)});
  }
  return readings;
}

std::vector<Reading> medians_of(const std::vector<Reading>& readings) {
  std::vector<Reading> medians;
  for (const Reading& first : readings) {
    if (std::ranges::count(medians, first.name, &Reading::name) > 0) continue;
    std::vector<double> values;
    for (const Reading& reading : readings) {
      if (reading.name == first.name) values.push_back(reading.value);
    }
    medians.push_back({first.name, first.unit, median(values)});
  }
  return medians;
}

}  // namespace koine::bench
