#pragma once

// The programs of this process's algorithms: what was asked for, and what was built or loaded.

#include <memory>

#include "algorithms/bundle.hpp"
#include "algorithms/formula.hpp"
#include "algorithms/tiling.hpp"

namespace koine::detail {

struct Algorithm {
  Tiling tiling;
  Program program;
};

/// Built or loaded once in a process for each device and formula. Comparing formulas is far quicker
/// than composing their text. `is_new` tells whether this call did it.
const Algorithm& algorithm_for(const Device& device, const Formula& formula,
                               bool* is_new = nullptr);

/// For a call that has nothing to do, so that it can be precompiled all the same.
void note_formula(const Formula& formula);
std::vector<Formula> formulas_so_far();

void use_bundle(std::shared_ptr<const AlgorithmBundle> bundle);

/// The same operator, for elements that are values already.
Formula formula_for_totals(const Formula& formula);
/// A sum of 64-bit counts, as `copy_if` and `sort` need.
Formula formula_for_counts(Formula::Kind kind);

}  // namespace koine::detail
