#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// C++ cannot copy a volatile struct or vector, so this copies it piece by piece. Nor can it copy a
/// record that has one as a member, so there the access becomes volatile instead of the member.
void lower_volatile_copies(ir::Program& program);

}  // namespace koine::compiler
