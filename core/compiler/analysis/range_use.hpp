#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

// What a kernel knows of its range, once its ambient variables are its parameters.

/// It has local memory, a barrier or a collective.
bool cooperates_in_groups(const ir::Function& kernel);

/// It can tell how work-items are grouped.
bool observes_groups(const ir::Function& kernel);

bool asks_for_global_id(const ir::Function& kernel, unsigned dimension);

}  // namespace koine::compiler
