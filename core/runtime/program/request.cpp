#include "runtime/program/request.hpp"

#include "runtime/base/checks.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/program/parse_options.hpp"
#include "support/environment.hpp"
#include "support/switches.hpp"
#include "support/text.hpp"

namespace koine::detail {

void refuse_race_checks(const module::Request& request) {
  if (!request.options.checks_races) return;
  fail(Code::invalid_options,
       "-koine-check=races would check nothing here: it only prepares code for Oclgrind. "
       "`koine run --check races` finds races, as does KOINE_CHECK=races if it is set before any "
       "device is looked for.");
}

module::Request request_for(const std::vector<Unit>& units, std::string_view target,
                            module::Request::Stage stage) {
  module::Request request{.target = lower_case(target), .stage = stage};
  for (const auto& [sources, options, files] : units) {
    if (sources.empty()) throw Error{Code::invalid_argument, "a program needs a source"};
    request.units.push_back({sources, options.headers(), parse_options(options.words()), files});
  }
  if (units.empty()) throw Error{Code::invalid_argument, "a program needs a unit"};
  request.options = linked_options(request.units);
  return request;
}

module::Request request_for(const std::vector<Unit>& units, const Device& device) {
  const DeviceInfo& info = state_of(device).info();
  module::Request request = request_for(units, info.target, module::Request::Stage::prepare);
  if (!is_checking_races()) refuse_race_checks(request);
  request.options.suited_compilers = state_of(device).driver().traits.suited_compilers;
  request.macros = state_of(device).driver().traits.macros;
  if (!info.has_fp64) request.missing_extensions.emplace_back("cl_khr_fp64");
  if (!info.has_int64_atomics) request.missing_extensions.emplace_back(module::wide_atomics);
  if (!info.orders_work_groups) request.missing_extensions.emplace_back(module::device_fences);
  return request;
}

BuildOptions options_of(const std::vector<std::string>& words, const std::vector<Source>& headers,
                        const BuildOptions& more) {
  BuildOptions options;
  for (const auto* list : {&words, &more.words()}) {
    for (const std::string& word : *list) options.add(word);
  }
  for (const auto* list : {&headers, &more.headers()}) {
    for (const auto& [name, text] : *list) options.header(name, text);
  }
  return options;
}

std::vector<Unit> with_environment(std::vector<Unit> units) {
  const std::vector<std::string> added = options_from_environment();
  if (added.empty()) return units;
  // In every unit, so that one which is exempt does not exempt the others. In front, where an
  // option that lacks its value cannot take them for it.
  for (Unit& unit : units) unit.options = options_of(added, {}, unit.options);
  return units;
}

std::vector<std::string> options_from_environment() {
  std::vector<std::string> words = checks_from_environment();
  for (std::string& word : words) word.insert(0, "-koine-check=");
  if (is_switched_on("KOINE_DEBUG", false)) words.emplace_back("-g");
  return words;
}

Optimization optimization_from_environment() {
  const std::string word = lower_case(trimmed(environment("KOINE_OPTIMIZE").value_or("")));
  if (word.empty() || word == "auto") return Optimization::automatic;
  if (word == "off") return Optimization::off;
  if (word == "force") return Optimization::forced;
  fail(Code::invalid_options, "KOINE_OPTIMIZE is '{}', but can only be 'auto', 'off' or 'force'",
       word);
}

bool may_optimize(const module::Options& options, const DeviceInfo& device, Optimization wanted) {
  return options.allows_rewrites && options.optimize && !options.debug_info &&
         !options.checks_bounds && !options.checks_races && !options.items_per_thread &&
         wanted != Optimization::off &&
         (wanted == Optimization::forced || device.type == DeviceInfo::Type::gpu);
}

}  // namespace koine::detail
