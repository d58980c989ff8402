#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Computes one lane from that lane of each operand.
using LaneFunction = std::function<ir::Expression(std::vector<ir::Expression>& lanes)>;

/// A call of a helper that applies `compute` to every lane, so that each operand is evaluated once.
/// A scalar goes to all lanes; a pointer to a vector becomes a pointer to the lane.
ir::Expression lanewise(ir::Program& program, const std::string& name, const ir::Type* result,
                        std::vector<ir::Expression> operands, const LaneFunction& compute);

/// -1 or 0, as `type`, for a scalar that is 1 or 0.
ir::Expression all_ones_if(ir::Types& types, const ir::Type* type, ir::Expression truth);

/// An operator as a word, for the names of functions.
std::string name_of(ir::BinaryOp op);

}  // namespace koine::compiler
