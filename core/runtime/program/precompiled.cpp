// Programs from binaries, and binaries from programs.

#include <algorithm>
#include <limits>

#include "runtime/base/internals.hpp"
#include "runtime/base/trace.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/program/origin.hpp"
#include "runtime/program/program_state.hpp"
#include "runtime/program/request.hpp"
#include "support/text.hpp"

namespace koine {
namespace detail {
namespace {

std::string driver_identity(const DeviceInfo& info) {
  return formatted("{}, {}", info.name, info.driver_version);
}

/// The entries that can run on the device, best first.
std::vector<std::size_t> suitable_entries(const kbin::Contents& contents,
                                          const DeviceState& device) {
  const DeviceInfo& info = device.info();
  // What was compiled for a device without `double` may compute in `float` instead.
  std::vector<std::tuple<bool, int, std::size_t>> ranked;
  for (std::size_t i = 0; i < contents.entries.size(); ++i) {
    const module::Module& module = contents.entries[i].module;
    const bool needs_fp64 = contents.entries[i].needs_fp64;
    if (!module.target.starts_with(info.backend) || (needs_fp64 && !info.has_fp64)) continue;
    int fitness = std::numeric_limits<int>::max();
    for (const module::CodeUnit& unit : module.units) {
      fitness = std::min(fitness, device.backend().fitness(module.target, unit.format, info));
    }
    if (fitness > 0) ranked.emplace_back(needs_fp64, fitness, i);
  }
  std::ranges::sort(ranked, std::greater{});
  std::vector<std::size_t> entries(ranked.size());
  std::ranges::transform(ranked, entries.begin(), [](auto& rank) { return std::get<2>(rank); });
  return entries;
}

Program load_entry(DeviceState& device, const Origin& origin) {
  const kbin::Entry& entry = origin.contents->entries[origin.entry];
  const auto load = [&](module::Module module) {
    return Internals::wrap<Program>(ProgramState::load(device, std::move(module), origin));
  };
  if (entry.driver == driver_identity(device.info())) {
    module::Module module = entry.module;
    for (std::size_t i = 0; i < module.units.size(); ++i) {
      if (entry.driver_codes[i].empty()) continue;
      module.units[i] = {module::CodeUnit::Format::driver_binary, entry.driver_codes[i]};
    }
    // A driver may refuse its own binary, as after an update that kept its version's number.
    std::optional<Program> program;
    ignoring_failure([&] { program = load(std::move(module)); });
    if (program) return *program;
  }
  return load(entry.module);
}

/// What is asked for that the code was not built with.
std::vector<std::string> lacking_options(const kbin::Contents& contents,
                                         const BuildOptions& options) {
  const auto was_built_with = [&](std::string_view word) {
    return std::ranges::count(contents.options, word) > 0;
  };
  constexpr std::string_view checked = "-koine-check=bounds", exempt = "-koine-check=none";
  std::vector<std::string> asked = options_from_environment();
  if (was_built_with(exempt) || std::ranges::count(options.words(), exempt) > 0)
    std::erase(asked, checked);
  std::ranges::copy(deciding_options(options.words()), std::back_inserter(asked));
  std::erase_if(asked, was_built_with);
  if (!was_built_with(checked)) std::erase(asked, exempt);
  for (const Source& header : options.headers()) asked.push_back("the header " + header.name);
  return asked;
}

std::string lack_of_code(const kbin::Contents& contents, const DeviceInfo& info) {
  std::vector<std::string> targets;
  for (const kbin::Entry& entry : contents.entries) {
    if (std::ranges::count(targets, entry.module.target) == 0)
      targets.push_back(entry.module.target);
  }
  return formatted("it has no code for {}{}, only for {}", info.target,
                   info.has_fp64 ? "" : " without double",
                   targets.empty() ? "no target" : joined(targets, ", "));
}

}  // namespace
}  // namespace detail

Program Program::from_binary(const Device& device, const Binary& binary,
                             const BuildOptions& options) {
  using namespace detail;
  DeviceState& state = state_of(device);
  const auto& shared = Internals::handle(binary).shared();
  const kbin::Contents& contents = shared->contents;

  std::string obstacle = lack_of_code(contents, state.info());
  std::string cure = "with --target " + state.info().target;
  if (const auto lacking = lacking_options(contents, options); !lacking.empty()) {
    obstacle = formatted(
        "it was not built with {}, which an option, KOINE_CHECK or KOINE_DEBUG "
        "asks for",
        joined(lacking, " "));
    cure = "with that";
  } else {
    for (const std::size_t entry : suitable_entries(contents, state)) {
      try {
        const trace::HostSpan span{"load", shared->name};
        return load_entry(state, {{shared, &contents}, entry});
      } catch (const Error& error) {
        // The code is too new for the driver, and the next entry may not be.
        if (error.code() != Code::no_compiler) throw;
        obstacle = error.what();
        cure = "with an older toolkit";
      }
    }
  }

  const std::string failure =
      formatted("cannot load {} on {}: {}", shared->name, state.description(), obstacle);
  if (contents.units.empty()) {
    fail(Code::unsupported, "{}\nCompile it {}, or with --keep-source.", failure, cure);
  }
  try {
    return link(device, units_in(contents, options));
  } catch (const Error& error) {
    if (error.code() != Code::no_compiler) throw;
    fail(Code::no_compiler, "{}\nNor can its source be built: {}", failure, error.what());
  }
}

Binary Program::binary(Keep keep) const {
  const auto& [origin, index] = state_->origin();
  kbin::Contents contents{
      origin->producer, origin->options, signatures(), {origin->entries[index]}};
  kbin::Entry& entry = contents.entries.front();
  const std::vector<std::string> kept_codes = std::exchange(entry.driver_codes, {});
  state_->save_code_into(entry);
  if (entry.driver_codes.empty()) {
    entry.driver_codes = kept_codes;
  } else {
    entry.driver = detail::driver_identity(device().info());
  }
  if (keep == Keep::code_and_source) {
    contents.units = origin->units;
    contents.includes = origin->includes;
    detail::keep_includes(entry.module, contents.includes);
  }
  return detail::parse_binary(kbin::encode(std::move(contents)));
}

}  // namespace koine
