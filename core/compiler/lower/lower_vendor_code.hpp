#pragma once

#include "compiler/ir/program.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

/// Refuses one vendor's code on another's target. A branch whose condition is plainly false does
/// not count, and loses such code.
void require_instruction_sets(ir::Program& program, const Target& target);

/// PTX addresses local memory by offsets. So in a program that has PTX, a `local` pointer that is
/// cast to an integer is such an offset, even where the target's own pointers are flat.
void number_local_pointers_for_ptx(ir::Program& program);

/// Makes each piece of vendor's code the verbatim body of a function, which later passes cannot see
/// into.
void lower_vendor_code(ir::Program& program);

}  // namespace koine::compiler
