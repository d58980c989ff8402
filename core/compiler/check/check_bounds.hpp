#pragma once

#include "compiler/check/check_sites.hpp"

namespace koine::compiler {

/// Makes each access of the user's functions depend on its being within its object; else it is
/// reported, and a read gives zero.
///
/// Beside each pointer variable, parameter and result goes a `Bounds`: the pointer's offset in its
/// object, that object's size, and its number. No address is compared, so this works alike in every
/// address space and keeps private arrays in registers. A pointer that comes out of memory or an
/// integer has no bounds.
///
/// An access becomes `(test || report) && ... ? access : instead`, where only `report` is cold.
void check_bounds(ir::Program& program, CheckSites& sites);

}  // namespace koine::compiler
