#pragma once

#include "compiler/analysis/index_analysis.hpp"

namespace koine::compiler {

struct Unrolling {
  std::uint32_t most_trips = 1;  ///< Side by side in a loop that remains. A power of two.
  std::size_t most_nodes = 0;    ///< That one loop may grow to.
};

/// Lays the trips of loops that touch memory side by side, where their number is known, so that
/// their accesses can be joined. A short loop goes altogether. The function is straightened.
void unroll_loops(ir::Program& program, ir::Function& function, Unrolling limits,
                  const ParameterFacts& known, Behaviours& behaviours);

}  // namespace koine::compiler
