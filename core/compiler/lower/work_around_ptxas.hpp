#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

// Ways round faults of NVIDIA's assembler. The built-ins that these add have yet to be linked.

/// On sm_90 it can miscompile a 16-bit minimum or maximum whose result is tested. The optimiser
/// makes those out of comparisons of narrow integers, so this hides from it that they are narrow.
void hide_narrow_comparisons(ir::Program& program);

/// A `char` that has passed into or out of a real call keeps its sign when it is widened through
/// `ushort`. So each is hidden from the optimiser, which then widens it by other instructions.
void hide_passed_bytes(ir::Program& program, ir::Function& function);
/// Before that, spares the functions that would be inlined anyway, by making sure that they are.
void inline_small_takers_of_bytes(ir::Program& program, ir::Function& function);

/// It drops a stack frame that nothing reads, and makes up unaligned addresses for the objects in
/// it. So a private address that becomes an integer is given a read that never happens.
void keep_numbered_frames(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
