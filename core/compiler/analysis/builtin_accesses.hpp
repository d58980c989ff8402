#pragma once

#include <vector>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// The memory that a call reaches through one of its operands.
struct BuiltinAccess {
  std::size_t pointer = 0;  ///< The operand's position.
  bool writes = false;
  ir::Expression first;  ///< `ulong`: elements from the pointer on, as is the next.
  ir::Expression count;
};

/// It is a built-in, or a function of Koine's own, that reads or writes where its operands point.
bool accesses_memory(const ir::Expression& call);

/// For such a call. The result repeats its integer operands.
std::vector<BuiltinAccess> accesses_of(ir::Types& types, const ir::Expression& call);

}  // namespace koine::compiler
