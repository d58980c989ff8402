#pragma once

#include <filesystem>
#include <functional>
#include <koine/koine.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace koine::conformance {

/// What the tests of one device stand on, and what became of them.
struct Rig {
  struct Tally {
    int passed = 0;
    int failed = 0;
    int skipped = 0;
  };

  /// The one whose tests are running.
  static inline Rig* current = nullptr;

  Device device;
  std::vector<std::string> extra_targets;
  std::filesystem::path source_folder;  ///< Empty unless the sources are to be saved.
  std::map<std::string, Program> programs;
  std::map<std::string, Tally> features;
  std::vector<std::string> skips;

  std::optional<Queue> test_queue;
  std::optional<std::string> test_skip_reason;
};

/// Compiles the source for the current rig's extra targets, and saves it if that is wanted.
/// `beside` runs meanwhile.
void compile_elsewhere(const std::string& source, const BuildOptions& options,
                       const std::function<void()>& beside);

/// Features by device, then the devices' names and every skip with its reason.
std::string table_of(const std::vector<Rig>& rigs);

}  // namespace koine::conformance
