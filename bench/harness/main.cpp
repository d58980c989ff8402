#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

#include "harness/bench.hpp"
#include "support/environment.hpp"
#include "support/os/files.hpp"

namespace koine::bench {
namespace {

using Json = nlohmann::ordered_json;

std::map<std::string, void (*)(Bench&)>& benchmarks() {
  static std::map<std::string, void (*)(Bench&)> all;
  return all;
}

int explain_usage(std::ostream& out, int status) {
  out << "Usage: koine-bench [--backend NAME] [--device NUMBER|NAME] [--json FILE] [BENCHMARK]...\n"
         "Runs the benchmarks, or all of them, on every device, or those chosen. They are:\n";
  for (const auto& [name, run] : benchmarks()) out << "  " << name << '\n';
  return status;
}

/// Gives whether every benchmark ran and got the right result.
bool run_on(const Device& device, const std::vector<std::string>& names, Json& results) {
  const DeviceInfo& info = device.info();
  std::cout << info.backend << ": " << info.name << ", " << info.driver_version << '\n';
  if (info.backend == "hip" || info.name.find("emulated") != std::string::npos) {
    std::cout << "  skipped: there is no baseline for this device\n";
    return true;
  }
  Bench bench{device};
  bool all_ran = true;
  for (const auto& [name, run] : benchmarks()) {
    if (!names.empty() && std::ranges::count(names, name) == 0) continue;
    try {
      run(bench);
      bench.baseline->free_all();
      device.trim();
    } catch (const std::exception& error) {
      std::cout << "  " << name << " FAILED: " << error.what() << '\n';
      all_ran = false;
    }
  }
  for (const Figure& figure : bench.figures) {
    results.push_back({{"backend", info.backend},
                       {"device", info.name},
                       {"name", figure.name},
                       {"unit", figure.unit},
                       {"koine", figure.koine},
                       {"baseline_name", figure.baseline_name},
                       {"baseline", figure.baseline},
                       {"spread", figure.spread},
                       {"target", figure.target},
                       {"meets_target", figure.meets_target}});
  }
  return all_ran;
}

int run_benchmarks(const std::vector<std::string>& words) {
  std::map<std::string, std::string> flags{{"--backend", environment("KOINE_BACKEND").value_or("")},
                                           {"--device", environment("KOINE_DEVICE").value_or("")},
                                           {"--json", ""}};
  std::vector<std::string> names;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "--help") return explain_usage(std::cout, 0);
    if (benchmarks().contains(words[i])) {
      names.push_back(words[i]);
    } else if (flags.contains(words[i]) && i + 1 < words.size()) {
      flags[words[i]] = words[i + 1];
      ++i;
    } else {
      return explain_usage(std::cerr, 2);
    }
  }
  const std::vector<Device> devices =
      flags["--device"].empty()
          ? Device::all(flags["--backend"])
          : std::vector{Device::select(flags["--backend"], flags["--device"])};
  Json results = Json::array();
  bool all_ran = !devices.empty();
  for (const Device& device : devices) all_ran &= run_on(device, names, results);
  if (!flags["--json"].empty()) os::replace_file(flags["--json"], {results.dump(2), "\n"});
  return all_ran ? 0 : 1;
}

}  // namespace

Registration::Registration(const char* name, void (*run)(Bench&)) { benchmarks()[name] = run; }

}  // namespace koine::bench

int main(int argc, char** argv) {
  try {
    return koine::bench::run_benchmarks({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
