#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/instruction_set.hpp"

namespace koine::compiler::ir {

/// An `asm` statement, or a call of a `__builtin_amdgcn_` function. In the tree it is a built-in
/// with this prefix and its index in `Program::vendor_code`, which gives nothing.
constexpr std::string_view vendor_code_prefix = "koine_vendor_code_";

struct VendorCode {
  /// One for each of the built-in's. Outputs come first, as pointers to variables of their own.
  struct Operand {
    enum class Flow : std::uint8_t { in, out, in_out };

    Flow flow = Flow::in;
    std::string constraint;  ///< Without `=` or `+`.
    bool is_immediate = false;
  };
  /// Text as an `asm` statement spells it, then perhaps an operand.
  struct Piece {
    std::string text;
    std::optional<std::uint32_t> operand;
    std::string modifier;
  };

  InstructionSet instruction_set = InstructionSet::none;
  std::string function;  ///< Empty for assembly. A result is the one output.
  std::vector<Piece> pieces;
  std::vector<Operand> operands;
  std::vector<std::string> clobbers;
  bool is_volatile = false;
  bool is_basic = false;  ///< It has no colon, so `%` means nothing in it.
  /// It was written to read `constant` memory, and now reads that as `global`.
  bool reads_constants = false;
};

}  // namespace koine::compiler::ir
