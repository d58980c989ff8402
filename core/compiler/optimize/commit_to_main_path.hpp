#pragma once

#include "compiler/analysis/behaviour.hpp"

namespace koine::compiler {

/// Makes a straightened kernel without returns give `bool`. Where it tests its ids before it has
/// written anything, as for the range's end or an image's border, it keeps only the way with more
/// work, and gives false in place of the other. The caller then runs the kernel as it was.
void commit_to_main_path(ir::Program& program, ir::Function& function, Behaviours& behaviours);

}  // namespace koine::compiler
