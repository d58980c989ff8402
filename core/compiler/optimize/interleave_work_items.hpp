#pragma once

#include <cstdint>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// A function that does `count` work-items of `kernel`, statement by statement, with all their
/// loads before any of their stores. It takes the kernel's parameters, then for each further
/// work-item those that are global ids in dimension 0. Null if the kernel jumps in a way that
/// cannot be interleaved.
///
/// Each work-item's own accesses keep their order, and OpenCL promises no order between work-items
/// that do not synchronise. So this is right even where the arguments alias.
ir::Function* interleave_work_items(ir::Program& program, const ir::Function& kernel,
                                    std::uint32_t count);

}  // namespace koine::compiler
