#pragma once

// Warnings of what works on one vendor's device and fails on another's. They read the user's
// functions as the front end leaves them.

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// A barrier or a collective that only some work-items of a group may reach.
void warn_of_divergent_barriers(ir::Program& program);

/// Reading what a neighbour has just written to local memory, with no barrier in between.
void warn_of_lock_step(ir::Program& program);

/// Code that counts on a size of sub-group that it does not require, or requires one where only
/// hardware could supply it.
void warn_of_sub_group_sizes(ir::Program& program);

/// A required group size, or local memory, that some vendor cannot give.
void warn_of_demands(ir::Program& program);

/// A vendor's own code, where no `#if` gives other targets something else.
void warn_of_vendor_code(ir::Program& program);

}  // namespace koine::compiler
