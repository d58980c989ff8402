#include "runtime/program/binary.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/backend/backend.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/program/build.hpp"
#include "runtime/program/origin.hpp"
#include "runtime/program/request.hpp"
#include "support/kept_files.hpp"
#include "support/text.hpp"

namespace koine::detail {
namespace {

/// One line for each format among its units, and one for its driver's binaries.
void describe_code(const kbin::Entry& entry, std::vector<BinaryInfo::Code>& codes) {
  constexpr std::array names{"OpenCL C", "C++", "PTX", "cubin", "AMD code object"};
  std::map<module::CodeUnit::Format, std::uint64_t> sizes;
  for (const module::CodeUnit& unit : entry.module.units) sizes[unit.format] += unit.code.size();
  for (const auto& [format, size] : sizes) {
    codes.push_back(
        {entry.module.target, names.at(static_cast<std::size_t>(format)), size, entry.needs_fp64});
  }
  if (entry.driver.empty()) return;
  codes.push_back({entry.module.target, "driver binary", 0, entry.needs_fp64, entry.driver});
  for (const std::string& code : entry.driver_codes) codes.back().size += code.size();
}

BinaryInfo info_of(const kbin::Contents& contents, std::uint32_t version) {
  BinaryInfo info{version, contents.producer, contents.options, contents.signatures};
  info.kind = contents.kind;
  for (const kbin::Entry& entry : contents.entries) describe_code(entry, info.codes);
  for (const kbin::KeptUnit& unit : contents.units) {
    for (const Source& source : unit.sources) info.sources.push_back(source.name);
    for (const Source& header : unit.headers) info.includes.push_back(header.name);
  }
  std::set<std::pair<std::string_view, std::string_view>> listed;
  const auto list = [&](const std::vector<Source>& files) {
    for (const auto& [path, text] : files) {
      if (!kept::is_note(path) && listed.emplace(path, text).second) info.includes.push_back(path);
    }
  };
  for (const kbin::KeptUnit& unit : contents.units) {
    if (unit.files) list(*unit.files);
  }
  list(contents.includes);
  // Those of the source are the same for all targets, and one may have added its own.
  for (const kbin::Entry& entry : contents.entries) {
    if (entry.module.warnings.size() > info.warnings.size()) info.warnings = entry.module.warnings;
  }
  return info;
}

std::vector<std::string> expanded_targets(const std::vector<std::string>& targets) {
  std::vector<std::string> all;
  for (const std::string& given : targets) {
    const std::string target = lower_case(trimmed(given));
    // The compiler says what is wrong with one that no back end knows.
    std::vector expanded{target};
    for (const backend::Backend* backend : backend::built_in()) {
      if (target.substr(0, target.find(':')) == backend->name) {
        expanded = backend->precompiled_targets(target);
      }
    }
    all.insert(all.end(), expanded.begin(), expanded.end());
  }
  return all;
}

/// What a device without `double` would be given; nothing if the source needs that.
std::optional<module::Module> build_without_fp64(module::Request request) {
  request.missing_extensions = {"cl_khr_fp64"};
  try {
    return build_whole(request);
  } catch (const Error& error) {
    if (error.code() != Code::invalid_source) throw;
    return std::nullopt;
  }
}

void add_entries(const module::Request& request, std::vector<kbin::Entry>& entries) {
  const auto add = [&entries](module::Module module, bool needs_fp64) {
    const auto same = std::ranges::find_if(entries, [&](const kbin::Entry& entry) {
      return entry.module.target == module.target &&
             std::ranges::equal(entry.module.units, module.units, {}, &module::CodeUnit::code,
                                &module::CodeUnit::code);
    });
    if (same == entries.end()) {
      entries.push_back({std::move(module), needs_fp64});
    } else {
      same->needs_fp64 &= needs_fp64;
    }
  };
  module::Module module = build_whole(request);
  // Only OpenCL has such devices, and its portable profile runs on them all.
  const bool is_portable = module.units.front().format == module::CodeUnit::Format::opencl_c &&
                           module.target.find(':') == std::string::npos;
  add(std::move(module), true);
  if (auto plainer = is_portable ? build_without_fp64(request) : std::nullopt) {
    add(std::move(*plainer), false);
  }
}

}  // namespace

std::shared_ptr<const BinaryState> parse_binary(std::string bytes, const std::string& name) {
  try {
    BinaryState state{name, {}, kbin::decode(bytes)};
    state.info = info_of(state.contents, kbin::version_of(bytes));
    state.bytes = std::move(bytes);
    return std::make_shared<const BinaryState>(std::move(state));
  } catch (const module::Malformed& fault) {
    fail(Code::invalid_binary, "cannot load {}: {}", name, fault.what());
  }
}

kbin::Contents precompile(const std::vector<Unit>& units, const std::vector<std::string>& targets,
                          Keep keep) {
  using Stage = module::Request::Stage;
  module::Request request = request_for(units, backend::built_in().back()->name, Stage::prepare);
  refuse_race_checks(request);
  kbin::Contents contents = contents_for(units);
  const auto describe_by = [&](const module::Module& module) {
    if (contents.signatures.empty()) contents.signatures = signatures_in(module);
    if (keep == Keep::code_and_source) keep_includes(module, contents.includes);
  };
  for (const std::string& target : expanded_targets(targets)) {
    request.target = target;
    add_entries(request, contents.entries);
  }
  for (const kbin::Entry& entry : contents.entries) describe_by(entry.module);
  if (targets.empty()) {
    request.stage = Stage::translate;
    describe_by(build(request).module);
  }
  if (keep == Keep::code) contents.units.clear();
  return contents;
}

}  // namespace koine::detail
