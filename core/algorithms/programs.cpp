#include "algorithms/programs.hpp"

#include <koine/error.hpp>
#include <map>
#include <mutex>

#include "algorithms/inputs.hpp"
#include "algorithms/kernel_source.hpp"
#include "support/formatted.hpp"
#include "support/os/fork.hpp"

namespace koine::detail {
namespace {

using Bundles = std::vector<std::shared_ptr<const AlgorithmBundle>>;

/// Under `os::table_mutex`.
struct AlgorithmTables {
  std::map<Formula, std::map<const DeviceInfo*, Algorithm>> algorithms;
  Bundles bundles;
};

/// Never destroyed, so that an algorithm may run while statics are.
AlgorithmTables& algorithm_tables() {
  static auto& tables = *new AlgorithmTables;
  return tables;
}

Algorithm load_or_build(const Device& device, const Formula& formula, const Bundles& bundles) {
  const Style style = Style::of(device);
  std::string why_not =
      "they lack this call, with these types and expressions, for this kind of device";
  for (const auto& bundle : bundles) {
    for (const StoredAlgorithm& stored : bundle->algorithms) {
      if (stored.formula != formula || !style.offers(stored.needs)) continue;
      try {
        const Binary binary = Binary::from_bytes(std::as_bytes(std::span{stored.kbin}));
        return {stored.tiling, Program::from_binary(device, binary)};
      } catch (const Error& error) {
        if (error.code() != Error::Code::unsupported) throw;
        why_not = error.what();
      }
    }
  }
  try {
    const Tiling tiling{formula, style};
    return {tiling, AlgorithmSource{formula, tiling}.build(device)};
  } catch (const Error& error) {
    if (error.code() != Error::Code::no_compiler) throw;
    throw Error{error.code(),
                formatted("{}\n{}", error.what(),
                          bundles.empty() ? "koine::PrecompiledAlgorithms needs no compiler."
                                          : "The precompiled algorithms do not serve: " + why_not)};
  }
}

}  // namespace

const Algorithm& algorithm_for(const Device& device, const Formula& formula, bool* is_new) {
  AlgorithmTables& tables = algorithm_tables();
  const DeviceInfo* place = &device.info();
  std::unique_lock lock{os::table_mutex()};
  if (const auto known = tables.algorithms.find(formula); known != tables.algorithms.end()) {
    if (const auto built = known->second.find(place); built != known->second.end())
      return built->second;
  }
  const Bundles bundles = tables.bundles;
  lock.unlock();
  const Algorithm algorithm = load_or_build(device, formula, bundles);
  if (is_new != nullptr) *is_new = true;
  // If another thread was quicker, this program is dropped, which must come after the lock.
  const std::lock_guard again{os::table_mutex()};
  return tables.algorithms[formula].try_emplace(place, algorithm).first->second;
}

void note_formula(const Formula& formula) {
  const std::lock_guard lock{os::table_mutex()};
  algorithm_tables().algorithms.try_emplace(formula);
}

std::vector<Formula> formulas_so_far() {
  const std::lock_guard lock{os::table_mutex()};
  std::vector<Formula> formulas;
  for (const auto& [formula, built] : algorithm_tables().algorithms) formulas.push_back(formula);
  return formulas;
}

void use_bundle(std::shared_ptr<const AlgorithmBundle> bundle) {
  const std::lock_guard lock{os::table_mutex()};
  Bundles& bundles = algorithm_tables().bundles;
  if (std::ranges::count(bundles, bundle) == 0) bundles.push_back(std::move(bundle));
}

Formula formula_for_totals(const Formula& formula) {
  Formula plain = formula;
  if (plain.kind == Formula::Kind::exclusive_scan) plain.kind = Formula::Kind::inclusive_scan;
  plain.inputs = slots_over(formula.inputs, formula.result);
  plain.value = "x";
  return plain;
}

Formula formula_for_counts(Formula::Kind kind) {
  const NamedType type{host_type<std::uint64_t>()};
  return {kind, slots_over({}, type), "", type, "x", Operator{}.combine};
}

}  // namespace koine::detail
