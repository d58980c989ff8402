// The file is a line `koine-algorithms 1 HASH`, where the hash is that of all that follows. For
// each program there follow a line `HASH SIZE`, with the hash of its source, and a .kbin of that
// size.

#include <charconv>
#include <koine/error.hpp>
#include <set>
#include <system_error>

#include "algorithms/kernel_source.hpp"
#include "algorithms/programs.hpp"
#include "support/formatted.hpp"
#include "support/hash.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"
#include "support/text.hpp"

namespace koine {
namespace detail {
namespace {

constexpr std::string_view bundle_magic = "koine-algorithms ";
constexpr std::string_view bundle_version = "1 ";

/// The styles of all the devices that can run a target's code, each with the target to compile for.
std::vector<std::pair<Style, std::string>> styles_for(const std::string& target) {
  if (target.starts_with("cuda")) return {{{32, true, false}, target}, {{32, true, true}, target}};
  if (target.starts_with("hip")) {
    const bool is_wide = target == "hip" || target.starts_with("hip:gfx9");
    const std::uint32_t lanes = is_wide ? 64 : 32;
    return {{{lanes, false, false}, target}, {{lanes, false, true}, target}};
  }
  const std::pair<Style, std::string> nvidia{{32}, "opencl:nvidia"};
  if (target == "opencl") return {{{}, target}, nvidia};
  return {target == nvidia.second ? nvidia : std::pair{Style{}, target}};
}

/// Those that a call runs besides its own, if it has enough elements.
void add_with_helpers(const Formula& formula, const Style& style, std::set<Formula>& formulas) {
  using enum Formula::Kind;
  if (!formulas.insert(formula).second || formula.kind == reduce_segments) return;
  if (formula.kind != reduce && Tiling{formula, style}.looks_back) return;
  const Formula helper = formula.kind == sort      ? formula_for_counts(exclusive_scan)
                         : formula.kind == copy_if ? formula_for_counts(inclusive_scan)
                                                   : formula_for_totals(formula);
  add_with_helpers(helper, style, formulas);
}

std::shared_ptr<const AlgorithmBundle> parse_bundle(std::string bytes, const std::string& name) {
  const auto refuse = [&](std::string_view why) {
    return Error{Error::Code::invalid_binary, formatted("cannot load {}: {}", name, why)};
  };
  AlgorithmBundle bundle{std::move(bytes), {}};
  std::string_view rest = bundle.bytes;
  const auto take = [&](std::size_t size) {
    if (size > rest.size()) throw refuse("it is cut short or damaged");
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(size);
    return taken;
  };
  if (!rest.starts_with(bundle_magic)) throw refuse("it holds no precompiled algorithms");
  take(bundle_magic.size());
  if (take(bundle_version.size()) != bundle_version)
    throw refuse("it is of a newer format than this version of Koine reads");
  const std::string_view checksum = take(content_hash_size + 1);
  if (checksum != content_hash(rest) + '\n') throw refuse("it is cut short or damaged");
  while (!rest.empty()) {
    const std::string_view hash = take(content_hash_size + 1).substr(0, content_hash_size);
    const std::string_view number = take(rest.find('\n'));
    take(1);
    std::size_t size = 0;
    std::from_chars(number.data(), number.data() + number.size(), size);
    bundle.binaries.emplace(hash, Binary::from_bytes(std::as_bytes(std::span{take(size)})));
  }
  return std::make_shared<const AlgorithmBundle>(std::move(bundle));
}

}  // namespace
}  // namespace detail

PrecompiledAlgorithms PrecompiledAlgorithms::compile(const std::vector<std::string>& targets) {
  const std::vector<detail::Formula> called = detail::formulas_so_far();
  if (targets.empty() || called.empty()) {
    throw Error{Error::Code::invalid_argument,
                targets.empty() ? "precompiled algorithms need a target"
                                : "no algorithm has been called yet: call each once, on any "
                                  "device, before PrecompiledAlgorithms::compile"};
  }
  // Many styles give one text.
  struct Job {
    detail::Formula formula;
    detail::Tiling tiling;
    std::set<std::string> targets{};
  };
  std::map<std::string, Job> jobs;
  for (const std::string& given : targets) {
    for (const auto& [style, target] : detail::styles_for(lower_case(trimmed(given)))) {
      std::set<detail::Formula> formulas;
      for (const detail::Formula& formula : called)
        detail::add_with_helpers(formula, style, formulas);
      for (const detail::Formula& formula : formulas) {
        const Job job{formula, {formula, style}};
        const std::string hash = detail::AlgorithmSource{job.formula, job.tiling}.hash();
        jobs.try_emplace(hash, job).first->second.targets.insert(target);
      }
    }
  }
  std::string body;
  for (const auto& [hash, job] : jobs) {
    const Binary binary = detail::AlgorithmSource{job.formula, job.tiling}.compile(
        {job.targets.begin(), job.targets.end()});
    body += formatted("{} {}\n{}", hash, binary.bytes().size(), as_text(binary.bytes()));
  }
  return PrecompiledAlgorithms{
      detail::parse_bundle(formatted("{}{}{}\n{}", detail::bundle_magic, detail::bundle_version,
                                     content_hash(body), body),
                           "the algorithms")};
}

PrecompiledAlgorithms PrecompiledAlgorithms::from_file(const std::filesystem::path& path) {
  // It stops an endless stream.
  constexpr std::uint64_t most_bytes = 1 << 30;
  try {
    return PrecompiledAlgorithms{
        detail::parse_bundle(os::read_file(os::text_of(path), most_bytes), os::text_of(path))};
  } catch (const std::system_error& error) {
    throw Error{Error::Code::file, error.what()};
  }
}

PrecompiledAlgorithms PrecompiledAlgorithms::from_bytes(std::span<const std::byte> bytes) {
  return PrecompiledAlgorithms{detail::parse_bundle(std::string{as_text(bytes)}, "the algorithms")};
}

std::span<const std::byte> PrecompiledAlgorithms::bytes() const {
  return std::as_bytes(std::span{bundle_->bytes});
}

void PrecompiledAlgorithms::save(const std::filesystem::path& path) const {
  try {
    os::replace_file(os::text_of(path), {bundle_->bytes});
  } catch (const std::system_error& error) {
    throw Error{Error::Code::file, error.what()};
  }
}

void PrecompiledAlgorithms::use() const { detail::use_bundle(bundle_.shared()); }

}  // namespace koine
