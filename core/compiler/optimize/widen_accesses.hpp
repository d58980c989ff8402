#pragma once

#include "compiler/optimize/tile_work_items.hpp"

namespace koine::compiler {

struct Widening {
  bool is_wide = false;
  bool shares_loads = false;
};

/// Joins neighbouring loads of global memory in a straightened function into one of up to 16 bytes
/// at the place of the first, and stores likewise at the place of the last.
Widening widen_accesses(ir::Program& program, ir::Function& function, const ParameterFacts& known,
                        const StoreOwners& owners, Behaviours& behaviours);

}  // namespace koine::compiler
