#include "runtime/program/precompiled.hpp"

#include <algorithm>
#include <limits>

#include "runtime/base/internals.hpp"
#include "runtime/base/trace.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/program/request.hpp"
#include "support/text.hpp"

namespace koine::detail {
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

/// A variant must give the bits that the kept code does. So that must be what this version would
/// make for this very device, and have no variables, which a variant might lay out otherwise.
Rewritable rewritable_from(const kbin::Contents& contents, const module::Module& module,
                           DeviceState& device) {
  Rewritable rewritable;
  if (contents.units.empty() || contents.producer != version() || module.variables_size != 0 ||
      module.vendor_version == 0 || module.target != device.info().target) {
    return rewritable;
  }
  // Without a compiler, it runs as it is.
  ignoring_failure([&] {
    module::Request request = request_for(units_in(contents), Internals::wrap<Device>(device));
    if (!may_optimize(request.options, device.info(), rewritable.optimization)) return;
    rewritable.key = cache_key_of(request);
    rewritable.request = std::make_shared<const module::Request>(std::move(request));
  });
  return rewritable;
}

std::shared_ptr<ProgramState> load_entry(DeviceState& device, const Origin& origin) {
  const kbin::Entry& entry = origin.contents->entries[origin.entry];
  const Rewritable rewritable = rewritable_from(*origin.contents, entry.module, device);
  const auto load = [&](module::Module module) {
    return ProgramState::load(device, std::move(module), origin, rewritable);
  };
  if (entry.driver == driver_identity(device.info())) {
    module::Module module = entry.module;
    for (std::size_t i = 0; i < module.units.size(); ++i) {
      if (entry.driver_codes[i].empty()) continue;
      module.units[i] = {module::CodeUnit::Format::driver_binary, entry.driver_codes[i]};
    }
    // A driver may refuse its own binary, as after an update that kept its version's number.
    std::shared_ptr<ProgramState> program;
    ignoring_failure([&] { program = load(std::move(module)); });
    if (program) return program;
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

std::variant<std::shared_ptr<ProgramState>, Unsuited> load_precompiled(
    DeviceState& device, const std::shared_ptr<const BinaryState>& binary,
    const BuildOptions& options) {
  const kbin::Contents& contents = binary->contents;
  if (const auto lacking = lacking_options(contents, options); !lacking.empty()) {
    return Unsuited{
        formatted("it was not built with {}, which an option, KOINE_CHECK or KOINE_DEBUG asks for",
                  joined(lacking, " ")),
        "with that"};
  }
  Unsuited unsuited{lack_of_code(contents, device.info()), "with --target " + device.info().target};
  for (const std::size_t entry : suitable_entries(contents, device)) {
    try {
      const trace::HostSpan span{"load", binary->name};
      return load_entry(device, {{binary, &contents}, entry});
    } catch (const Error& error) {
      // The code is too new for the driver, and the next entry may not be.
      if (error.code() != Code::no_compiler) throw;
      unsuited = {error.what(), "with an older toolkit"};
    }
  }
  return unsuited;
}

kbin::Contents contents_of(ProgramState& program, Keep keep) {
  const auto& [origin, index] = program.origin();
  kbin::Contents contents{
      origin->producer, origin->options, signatures_in(program.module()), {origin->entries[index]}};
  kbin::Entry& entry = contents.entries.front();
  const std::vector<std::string> kept_codes = std::exchange(entry.driver_codes, {});
  program.save_code_into(entry);
  if (entry.driver_codes.empty()) {
    entry.driver_codes = kept_codes;
  } else {
    entry.driver = driver_identity(program.device().info());
  }
  if (keep == Keep::code_and_source) {
    contents.units = origin->units;
    contents.includes = origin->includes;
  }
  return contents;
}

}  // namespace koine::detail
