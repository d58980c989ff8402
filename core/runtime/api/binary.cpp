#include "runtime/program/binary.hpp"

#include <algorithm>
#include <system_error>

#include "runtime/base/internals.hpp"
#include "runtime/program/origin.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"
#include "support/text.hpp"

namespace koine {
namespace {

template <class... Name>
Binary binary_from(std::string bytes, const Name&... name) {
  return detail::Internals::wrap<Binary>(detail::parse_binary(std::move(bytes), name...));
}

}  // namespace

Binary Binary::compile(const std::vector<Source>& sources, const std::vector<std::string>& targets,
                       const BuildOptions& options, Keep keep) {
  return link({{sources, options}}, targets, keep);
}

Binary Binary::link(const std::vector<Unit>& units, const std::vector<std::string>& targets,
                    Keep keep) {
  if (targets.empty() && keep == Keep::code) {
    throw Error{Error::Code::invalid_argument, "a binary needs a target, or else its source"};
  }
  return binary_from(kbin::encode(detail::precompile(units, targets, keep)));
}

Binary Binary::from_units(const std::vector<Unit>& units, BinaryInfo::Kind kind) {
  const auto is_whole = [](const Unit& unit) { return !unit.sources.empty() && unit.files; };
  if (units.empty() || !std::ranges::all_of(units, is_whole)) {
    throw Error{Error::Code::invalid_argument,
                "only units with their sources and files can be stored; check_unit gives those"};
  }
  kbin::Contents contents = detail::contents_for(units);
  contents.kind = kind;
  return binary_from(kbin::encode(std::move(contents)));
}

Binary Binary::from_file(const std::filesystem::path& path) {
  // It stops an endless stream.
  constexpr std::uint64_t most_bytes = 1 << 30;
  try {
    return binary_from(os::read_file(os::text_of(path), most_bytes), os::text_of(path));
  } catch (const std::system_error& error) {
    throw Error{Error::Code::file, error.what()};
  }
}

Binary Binary::from_bytes(std::span<const std::byte> bytes) {
  return binary_from(std::string{as_text(bytes)});
}

bool Binary::is_binary(std::span<const std::byte> bytes) { return kbin::has_magic(as_text(bytes)); }

std::span<const std::byte> Binary::bytes() const { return std::as_bytes(std::span{state_->bytes}); }

void Binary::save(const std::filesystem::path& path) const {
  try {
    os::replace_file(os::text_of(path), {state_->bytes});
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
  return binary_from(kbin::encode(std::move(contents)), state_->name);
}

}  // namespace koine
