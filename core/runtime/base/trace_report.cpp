#include "runtime/base/trace_report.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "support/formatted.hpp"

namespace koine::detail::trace {
namespace {

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

ChromeTrace::ChromeTrace(int process)
    : process_{process},
      events_{formatted(
          R"({{"ph": "M", "pid": {}, "name": "process_name", "args": {{"name": "Koine"}}}})",
          process)} {}

void ChromeTrace::name_track(int track, std::string_view name) {
  events_ += ",\n";
  events_ += formatted(
      R"({{"ph": "M", "pid": {}, "tid": {}, "name": "thread_name", "args": {{"name": {}}}}})",
      process_, track, json_string(name));
}

void ChromeTrace::add(const Span& span) {
  events_ += ",\n";
  events_ += formatted(
      R"({{"ph": "X", "pid": {}, "tid": {}, "cat": "{}", "name": {}, "ts": {:.3f}, "dur": {:.3f})",
      process_, span.track, span.category, json_string(span.name), span.start.count() * 1e6,
      span.duration.count() * 1e6);
  if (span.bytes != 0) events_ += formatted(R"(, "args": {{"bytes": {}}})", span.bytes);
  if (!span.variant.empty())
    events_ += formatted(R"(, "args": {{"variant": {}}})", json_string(span.variant));
  events_ += '}';
}

void ChromeTrace::add_remark(std::string_view kernel, std::string_view remark,
                             std::chrono::duration<double> time) {
  events_ += ",\n";
  events_ += formatted(R"({{"ph": "i", "s": "p", "pid": {}, "cat": "optimiser", "name": {}, )"
                       R"("ts": {:.3f}, "args": {{"remark": {}}}}})",
                       process_, json_string(kernel), time.count() * 1e6, json_string(remark));
}

void Profile::add_remark(std::string_view kernel, std::string_view remark) {
  const std::string line = formatted("{}: {}\n", kernel, remark);
  if (remarks_.find(line) == std::string::npos) remarks_ += line;
}

void Profile::add(const Span& span) {
  std::string name{span.name};
  if (!span.variant.empty()) name += formatted(" ({})", span.variant);
  Row& row = rows_[{std::string{span.category}, std::move(name)}];
  const double seconds = span.duration.count();
  row.least = row.calls++ == 0 ? seconds : std::min(row.least, seconds);
  row.most = std::max(row.most, seconds);
  row.seconds += seconds;
  row.bytes += span.bytes;
}

std::string Profile::text() const {
  std::vector<const decltype(rows_)::value_type*> order;
  order.reserve(rows_.size());
  for (const auto& entry : rows_) order.push_back(&entry);
  std::ranges::sort(order, {}, [](const auto* entry) {
    return std::pair{entry->first.first != "kernel", -entry->second.seconds};
  });
  std::string table =
      formatted("{:>8} {:>11} {:>11} {:>11} {:>11} {:>7}  {:<9}  {}\n", "calls", "total ms",
                "mean us", "least us", "most us", "GB/s", "kind", "name");
  for (const auto* entry : order) {
    const auto& [calls, bytes, seconds, least, most] = entry->second;
    const bool has_rate = bytes != 0 && seconds > 0;
    table += formatted(
        "{:>8} {:>11.3f} {:>11.1f} {:>11.1f} {:>11.1f} {:>7}  {:<9}  {}\n", calls, seconds * 1e3,
        seconds * 1e6 / static_cast<double>(calls), least * 1e6, most * 1e6,
        has_rate ? formatted("{:.1f}", static_cast<double>(bytes) / seconds / 1e9) : "",
        entry->first.first, entry->first.second);
  }
  return remarks_.empty() ? table : table + "\n" + remarks_;
}

}  // namespace koine::detail::trace
