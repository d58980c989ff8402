#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// For targets without generic pointers. A source that was read as OpenCL C 1.2 may have meant its
/// unqualified pointers to be generic. That shows only where one comes from outside: out of global
/// memory, an integer or another unit. If any does, all private pointers become generic, and
/// `specialize_address_spaces` finds again those that are not.
void widen_private_pointers(ir::Program& program);

}  // namespace koine::compiler
