#pragma once

#include <map>

#include "compiler/ir/program.hpp"
#include "compiler/library/library.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

/// The kernels that need full sub-groups, each with the size of those.
using GroupMultiples = std::map<const ir::Function*, std::uint32_t>;

/// A kernel that requires another size of sub-group than the target's gets it through local memory
/// and barriers, or is refused if a whole group might not reach those.
GroupMultiples supply_sub_group_sizes(ir::Program& program, const Library& library,
                                      const Target& target);

}  // namespace koine::compiler
