// Making, reading and writing .kbin files. Nothing here touches a device.

#include <algorithm>
#include <map>
#include <set>
#include <system_error>

#include "runtime/backend/backend.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/program/build.hpp"
#include "runtime/program/origin.hpp"
#include "runtime/program/request.hpp"
#include "support/kept_files.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace koine {
namespace detail {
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

Binary parse_binary(std::string bytes, const std::string& name) {
  try {
    BinaryState state{name, {}, kbin::decode(bytes)};
    state.info = info_of(state.contents, kbin::version_of(bytes));
    state.bytes = std::move(bytes);
    return Internals::wrap<Binary>(std::make_shared<const BinaryState>(std::move(state)));
  } catch (const module::Malformed& fault) {
    fail(Code::invalid_binary, "cannot load {}: {}", name, fault.what());
  }
}

}  // namespace detail

Binary Binary::compile(const std::vector<Source>& sources, const std::vector<std::string>& targets,
                       const BuildOptions& options, Keep keep) {
  return link({{sources, options}}, targets, keep);
}

Binary Binary::link(const std::vector<Unit>& units, const std::vector<std::string>& targets,
                    Keep keep) {
  using Stage = module::Request::Stage;
  if (targets.empty() && keep == Keep::code) {
    throw Error{Error::Code::invalid_argument, "a binary needs a target, or else its source"};
  }
  module::Request request = detail::request_for(units, backend_names().back(), Stage::prepare);
  detail::refuse_race_checks(request);
  kbin::Contents contents = detail::contents_for(units);
  const auto describe_by = [&](const module::Module& module) {
    if (contents.signatures.empty()) contents.signatures = detail::signatures_in(module);
    if (keep == Keep::code_and_source) detail::keep_includes(module, contents.includes);
  };
  for (const std::string& target : detail::expanded_targets(targets)) {
    request.target = target;
    detail::add_entries(request, contents.entries);
  }
  for (const kbin::Entry& entry : contents.entries) describe_by(entry.module);
  if (targets.empty()) {
    request.stage = Stage::translate;
    describe_by(detail::build(request).module);
  }
  if (keep == Keep::code) contents.units.clear();
  return detail::parse_binary(kbin::encode(std::move(contents)));
}

Binary Binary::from_units(const std::vector<Unit>& units, BinaryInfo::Kind kind) {
  const auto is_whole = [](const Unit& unit) { return !unit.sources.empty() && unit.files; };
  if (units.empty() || !std::ranges::all_of(units, is_whole)) {
    throw Error{Error::Code::invalid_argument,
                "only units with their sources and files can be stored; check_unit gives those"};
  }
  kbin::Contents contents = detail::contents_for(units);
  contents.kind = kind;
  return detail::parse_binary(kbin::encode(std::move(contents)));
}

Binary Binary::from_file(const std::filesystem::path& path) {
  // It stops an endless stream.
  constexpr std::uint64_t most_bytes = 1 << 30;
  try {
    return detail::parse_binary(os::read_file(path.string(), most_bytes), path.string());
  } catch (const std::system_error& error) {
    throw Error{Error::Code::file, error.what()};
  }
}

Binary Binary::from_bytes(std::span<const std::byte> bytes) {
  return detail::parse_binary(std::string{as_text(bytes)});
}

bool Binary::is_binary(std::span<const std::byte> bytes) { return kbin::has_magic(as_text(bytes)); }

std::span<const std::byte> Binary::bytes() const { return std::as_bytes(std::span{state_->bytes}); }

void Binary::save(const std::filesystem::path& path) const {
  try {
    os::replace_file(path.string(), {state_->bytes});
  } catch (const std::system_error& error) {
    throw Error{Error::Code::file, error.what()};
  }
}

const BinaryInfo& Binary::info() const { return state_->info; }

std::vector<Unit> Binary::units() const { return detail::units_in(state_->contents); }

Binary Binary::without_source() const {
  if (info().kind != BinaryInfo::Kind::program) {
    throw Error{Error::Code::invalid_argument, "an object or a library has nothing but its source"};
  }
  kbin::Contents contents = state_->contents;
  contents.units.clear();
  contents.includes.clear();
  return detail::parse_binary(kbin::encode(std::move(contents)), state_->name);
}

}  // namespace koine
