#pragma once

// A kernel's ids in terms of each other, for launches whose groups all have one known size.

#include <array>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

using GroupSize = std::array<std::uint32_t, 3>;

/// Works out its local and group ids from its global ids. If its work-items have nothing else in
/// common, it can then run in groups of any shape.
void derive_group_ids(ir::Program& program, ir::Function& kernel, const GroupSize& size);

/// Works out its global id and size in that dimension from its group's. It can then run in groups
/// of fewer threads, each with several local ids.
void derive_global_id(ir::Program& program, ir::Function& kernel, const GroupSize& size,
                      unsigned dimension);

}  // namespace koine::compiler
