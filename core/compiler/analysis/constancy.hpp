#pragma once

#include <cstdint>
#include <vector>

#include "compiler/analysis/behaviour.hpp"
#include "compiler/analysis/statement_facts.hpp"

namespace koine::compiler {

/// Whether a vendor's compiler can work a value out.
enum class Constancy : std::uint8_t {
  literal,  ///< In every variant.
  counted,  ///< If it unrolls a loop, which depends on how large the variant makes that.
  known,    ///< Perhaps in a variant that has been told the range and the arguments; in no other.
  opaque,   ///< In none.
};

/// A number that goes into an operation which `rounds_freely`.
struct RoundedOperand {
  ir::Expression* value = nullptr;
  Constancy constancy = Constancy::opaque;
  ir::Location where;  ///< Of its statement.
};

/// All of them in a kernel without labels, inner ones first. `known` has the parameters whose
/// values a variant is told.
std::vector<RoundedOperand> rounded_operands(ir::Function& kernel, const VariableSet& known,
                                             Behaviours& behaviours);

}  // namespace koine::compiler
