#pragma once

// A file of precompiled algorithms, as docs/kbin.md specifies it. Later releases launch its
// kernels, so their names, parameters and tables are part of the format.

#include <string>
#include <vector>

#include "algorithms/formula.hpp"
#include "algorithms/tiling.hpp"

namespace koine::detail {

struct StoredAlgorithm {
  Formula formula;
  Style needs;
  /// What the kernels were built with, which a later release may not choose for that style.
  Tiling tiling;
  std::string kbin;
};

struct AlgorithmBundle {
  /// Throws `invalid_binary`, and calls the bytes by that name.
  AlgorithmBundle(std::string file, const std::string& name);

  std::string bytes;
  /// Of those with one formula, the ones that make more use of a device come first.
  std::vector<StoredAlgorithm> algorithms;
};

std::string encode_bundle(std::vector<StoredAlgorithm> algorithms);

}  // namespace koine::detail
