#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// After `check_bounds`. A branch at each access keeps loads from overlapping and from being
/// combined. So a statement with several accesses, a short loop or the straight end of a block
/// makes all the tests that it can beforehand and, if they pass, runs as a copy without them.
void merge_bounds_tests(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
