#pragma once

#include <cstdint>

#include "compiler/ir/program.hpp"
#include "compiler/options.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

struct Coarsening {
  std::uint32_t items_per_thread = 1;
  std::uint64_t least_items = 0;  ///< Smaller ranges would leave the device part empty.
};

/// How many work-items a thread should run of a kernel that cannot tell how they are grouped.
/// One, if they might wait for each other or if more would not pay.
Coarsening plan_coarsening(ir::Function& kernel, const Target& target, const Options& options);

}  // namespace koine::compiler
