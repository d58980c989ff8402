#pragma once

#include <cstdint>

namespace koine::compiler {

/// Whose assembly and own built-in functions a target takes, or a piece of code needs.
enum class InstructionSet : std::uint8_t { none, ptx, amdgcn };

/// The macro that is 1 where a target takes it.
inline const char* macro_of(InstructionSet instruction_set) {
  return instruction_set == InstructionSet::ptx ? "__KOINE_PTX__" : "__KOINE_AMDGCN__";
}

}  // namespace koine::compiler
