#pragma once

#include <span>
#include <vector>

#include "compiler/analysis/behaviour.hpp"
#include "module/specialization.hpp"

namespace koine::compiler {

/// A buffer that each group has a copy of in local memory.
struct Counters {
  std::uint32_t position = 0;    ///< Of the buffer among the kernel's parameters.
  ir::Variable* copy = nullptr;  ///< The ambient parameter that points to the copy.
  std::uint64_t count = 0;
  std::string merge;         ///< The atomic function that adds a copy's element to the buffer.
  std::int64_t neutral = 0;  ///< What that leaves as it is, and so what a copy starts with.
};

/// Finds the small, unshared buffers that a kernel only updates by one kind of integer atomic,
/// whose results it does not use, and has it update copies. Their order cannot change the outcome.
std::vector<Counters> count_in_local_memory(ir::Program& program, ir::Function& kernel,
                                            std::span<const module::Fact> facts);

}  // namespace koine::compiler
