#include <set>

#include "harness/rig.hpp"
#include "support/formatted.hpp"

namespace koine::conformance {
namespace {

std::string label_of(const Rig& rig) {
  return formatted("{} {}", rig.device.info().backend, rig.device.info().index);
}

std::string cell_of(const Rig& rig, const std::string& feature) {
  const auto found = rig.features.find(feature);
  if (found == rig.features.end()) return "not run";
  const auto [passed, failed, skipped] = found->second;
  if (failed > 0) return formatted("{} of {} FAILED", failed, passed + failed + skipped);
  if (skipped > 0) return formatted("{} pass, {} skipped", passed, skipped);
  return formatted("{} pass", passed);
}

}  // namespace

std::string table_of(const std::vector<Rig>& rigs) {
  std::set<std::string> features;
  for (const Rig& rig : rigs) {
    for (const auto& [feature, tally] : rig.features) features.insert(feature);
  }

  std::string text = formatted("{:<30}", "feature");
  for (const Rig& rig : rigs) text += formatted("{:>20}", label_of(rig));
  for (const std::string& feature : features) {
    text += formatted("\n{:<30}", feature);
    for (const Rig& rig : rigs) text += formatted("{:>20}", cell_of(rig, feature));
  }
  text += "\n\n";
  for (const Rig& rig : rigs) {
    text += formatted("{}: {}\n", label_of(rig), rig.device.name());
    for (const std::string& target : rig.extra_targets)
      text += "  also compiled for " + target + '\n';
    for (const std::string& skipped : rig.skips) text += "  skipped: " + skipped + '\n';
  }
  return text;
}

}  // namespace koine::conformance
