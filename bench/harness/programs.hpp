#pragma once

// Benchmarks that are other programs, run under `koine exec` and without it.

#include <koine/device.hpp>
#include <string>
#include <vector>

namespace koine::bench {

using CommandLine = std::vector<std::string>;

struct Reading {
  std::string name;
  std::string unit;
  double value;
};

/// `prefix` may begin with settings of variables. Throws if the program fails.
std::string output_of(CommandLine prefix, const CommandLine& command);

/// The prefix that gives an OpenCL program this device of Koine's.
CommandLine under_koine(const DeviceInfo& info);

/// From a line that is passed over, and then lines of `NAME : UNIT : FIGURE`.
std::vector<Reading> client_readings(const std::string& output);

/// One for each name, in the order of their first readings.
std::vector<Reading> medians_of(const std::vector<Reading>& readings);

}  // namespace koine::bench
