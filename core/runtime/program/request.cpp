#include "runtime/program/request.hpp"

#include "runtime/base/internals.hpp"
#include "runtime/base/switches.hpp"
#include "runtime/memory/device_state.hpp"
#include "support/environment.hpp"
#include "support/text.hpp"

namespace koine::detail {
namespace {

std::vector<module::Text> texts_of(const std::vector<Source>& sources) {
  std::vector<module::Text> texts;
  texts.reserve(sources.size());
  for (const Source& source : sources) texts.push_back({source.name, source.text});
  return texts;
}

}  // namespace

void refuse_race_checks(const module::Request& request) {
  for (const module::Unit& unit : request.units) {
    if (std::ranges::count(unit.options, "-koine-check=races") == 0) continue;
    fail(Code::invalid_options,
         "-koine-check=races would check nothing here: it only prepares code for Oclgrind. "
         "`koine run --check races` finds races.");
  }
}

module::Request request_for(const std::vector<Unit>& units, std::string_view target,
                            module::Request::Stage stage) {
  module::Request request{.target = lower_case(target), .stage = stage};
  for (const auto& [sources, options, files] : units) {
    if (sources.empty()) throw Error{Code::invalid_argument, "a program needs a source"};
    request.units.push_back({texts_of(sources), texts_of(options.headers()), options.words()});
    if (files) request.units.back().files = texts_of(*files);
  }
  if (units.empty()) throw Error{Code::invalid_argument, "a program needs a unit"};
  return request;
}

module::Request request_for(const std::vector<Unit>& units, const Device& device) {
  const DeviceInfo& info = device.info();
  module::Request request = request_for(units, info.target, module::Request::Stage::assemble);
  if (!info.name.starts_with("Oclgrind") || environment("OCLGRIND_DATA_RACES") != "1") {
    refuse_race_checks(request);
  }
  request.suited_compilers = state_of(device).driver().traits.suited_compilers;
  if (!info.has_fp64) request.missing_extensions.emplace_back("cl_khr_fp64");
  if (!info.has_int64_atomics) request.missing_extensions.emplace_back(module::wide_atomics);
  if (!info.orders_work_groups) request.missing_extensions.emplace_back(module::device_fences);
  const std::vector<std::string> added = options_from_environment();
  // In every unit, so that one which is exempt does not exempt the others. In front, where an
  // option that lacks its value cannot take them for it.
  for (module::Unit& unit : request.units) {
    unit.options.insert(unit.options.begin(), added.begin(), added.end());
  }
  return request;
}

std::vector<std::string> options_from_environment() {
  const std::string check = lower_case(trimmed(environment("KOINE_CHECK").value_or("")));
  if (!check.empty() && check != "bounds") {
    fail(Code::invalid_options,
         "KOINE_CHECK is '{}', but can only be 'bounds'; `koine run --check races` finds races",
         check);
  }
  std::vector<std::string> words;
  if (!check.empty()) words.emplace_back("-koine-check=bounds");
  if (is_switched_on("KOINE_DEBUG", false)) words.emplace_back("-g");
  return words;
}

}  // namespace koine::detail
