#include <koine/error.hpp>
#include <map>
#include <set>
#include <system_error>
#include <tuple>

#include "algorithms/kernel_source.hpp"
#include "algorithms/programs.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"
#include "support/text.hpp"

namespace koine {
namespace detail {
namespace {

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

std::vector<StoredAlgorithm> compile_all(const std::vector<Formula>& called,
                                         const std::vector<std::string>& targets) {
  // Styles of one number of lanes share a program where they give the same tiling.
  struct Users {
    Style in_common;
    std::set<std::string> targets{};
  };
  std::map<std::tuple<Formula, Tiling, std::uint32_t>, Users> programs;
  for (const std::string& given : targets) {
    for (const auto& [style, target] : styles_for(lower_case(trimmed(given)))) {
      std::set<Formula> formulas;
      for (const Formula& formula : called) add_with_helpers(formula, style, formulas);
      for (const Formula& formula : formulas) {
        Users& users =
            programs.try_emplace({formula, Tiling{formula, style}, style.lanes}, Users{style})
                .first->second;
        users.in_common.looks_back &= style.looks_back;
        users.in_common.has_large_local_memory &= style.has_large_local_memory;
        users.targets.insert(target);
      }
    }
  }
  std::vector<StoredAlgorithm> compiled;
  for (const auto& [program, users] : programs) {
    const auto& [formula, tiling, lanes] = program;
    const Binary binary =
        AlgorithmSource{formula, tiling}.compile({users.targets.begin(), users.targets.end()});
    compiled.push_back({formula, users.in_common, tiling, std::string{as_text(binary.bytes())}});
  }
  return compiled;
}

std::shared_ptr<const AlgorithmBundle> bundle_of(std::string bytes,
                                                 const std::string& name = "the algorithms") {
  return std::make_shared<const AlgorithmBundle>(std::move(bytes), name);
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
  return PrecompiledAlgorithms{
      detail::bundle_of(detail::encode_bundle(detail::compile_all(called, targets)))};
}

PrecompiledAlgorithms PrecompiledAlgorithms::from_file(const std::filesystem::path& path) {
  // It stops an endless stream.
  constexpr std::uint64_t most_bytes = 1 << 30;
  try {
    return PrecompiledAlgorithms{
        detail::bundle_of(os::read_file(os::text_of(path), most_bytes), os::text_of(path))};
  } catch (const std::system_error& error) {
    throw Error{Error::Code::file, error.what()};
  }
}

PrecompiledAlgorithms PrecompiledAlgorithms::from_bytes(std::span<const std::byte> bytes) {
  return PrecompiledAlgorithms{detail::bundle_of(std::string{as_text(bytes)})};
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
