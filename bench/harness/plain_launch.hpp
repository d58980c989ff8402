#pragma once

#include "harness/bench.hpp"
#include "harness/corpus.hpp"

namespace koine::bench {

/// Lets the optimiser settle on a kernel of the corpus, checks that Koine and the baseline give the
/// same result, then times them. Koine chooses its local size, and the baseline gets the best of
/// many. It frees all the baseline's memory.
Figure compare_plain_launch(Bench& bench, const std::string& name, const PlainLaunch& launch);

}  // namespace koine::bench
