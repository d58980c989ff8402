#include "runtime/command/failure_text.hpp"

#include <algorithm>
#include <map>

#include "support/formatted.hpp"
#include "support/text.hpp"

namespace koine::detail {
namespace {

using CheckSite = module::Checks::Site;

std::string describe_access(const module::Checks::Object& object,
                            const module::FailedAccess& access) {
  if (object.name == "NULL") return "through a null pointer";
  const auto element = static_cast<std::int64_t>(object.element_size);
  const std::int64_t index = access.offset / element - (access.offset % element < 0 ? 1 : 0);
  std::string text = formatted("of '{}' at index {}, but its size is {}", object.name, index,
                               access.object_size / object.element_size);
  const bool is_in_one_element = (static_cast<std::uint64_t>(access.offset - index * element) +
                                  access.size) <= object.element_size;
  if (is_in_one_element && access.object_size % object.element_size == 0) return text;
  return formatted("{} ({} bytes from byte {}, of {})", text, access.size, access.offset,
                   access.object_size);
}

/// The record is not trusted: an access that is not checked may have overwritten it.
std::string describe_failure(const module::Module& module, const std::string& kernel,
                             const CheckSite& site, const module::FailedSite& failed) {
  const auto ring = std::span{failed.ring}.first(
      std::clamp<std::uint64_t>(failed.places_taken, 1, failed.ring.size()));
  const module::FailedAccess& access = *std::ranges::min_element(ring, {}, [](const auto& entry) {
    return entry.work_item[0] + entry.work_item[1] + entry.work_item[2];
  });
  const std::string& text = module.strings.at(site.text);
  std::string what = formatted("assertion '{}' failed", text);
  if (site.kind != CheckSite::Kind::assertion) {
    what = formatted("out-of-bounds {}{}", site.kind == CheckSite::Kind::read ? "read" : "write",
                     text.empty() ? "" : " by " + text);
    if (access.object < module.checks.objects.size())
      what += ' ' + describe_access(module.checks.objects[access.object], access);
  }
  const auto& [x, y, z] = access.work_item;
  return formatted("{}:{}: error: {}, in kernel '{}', work-item ({}, {}, {}){}",
                   module.strings.at(site.file), site.line, what, kernel, x, y, z,
                   failed.count > 1 ? formatted("; {} times in all", failed.count) : "");
}

}  // namespace

std::string describe_failures(const module::Module& module, const std::string& kernel,
                              std::span<const module::FailedSite> failures) {
  std::multimap<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, std::string> lines;
  for (const module::FailedSite& failed : failures) {
    if (failed.site == 0 || failed.site > module.checks.sites.size()) continue;
    const CheckSite& site = module.checks.sites[failed.site - 1];
    lines.insert(
        {{site.file, site.line, failed.site}, describe_failure(module, kernel, site, failed)});
  }
  if (lines.empty()) return formatted("'{}' has written over Koine's report buffer", kernel);
  const std::string text = joined(lines, "\n", [](const auto& line) { return line.second; });
  return lines.size() < failures.size() ? text : text + "\nnote: more places may have failed";
}

}  // namespace koine::detail
