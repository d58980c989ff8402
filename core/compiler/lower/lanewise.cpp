#include "compiler/lower/lanewise.hpp"

#include <array>

#include "compiler/ir/build.hpp"

namespace koine::compiler {
namespace {

ir::Expression lane_of_parameter(ir::Types& types, ir::Variable* parameter, unsigned lane) {
  const ir::Type* type = parameter->type;
  if (!type->is_pointer() || !type->element->is_vector()) {
    return ir::lane_of(types, ir::value_of(parameter), lane);
  }
  ir::Expression first =
      ir::convert(types.pointer(type->element->element, type->pointee), ir::value_of(parameter));
  return ir::arithmetic(types, ir::BinaryOp::add, std::move(first),
                        ir::constant(types.scalar(Scalar::i32), lane));
}

}  // namespace

ir::Expression lanewise(ir::Program& program, const std::string& name, const ir::Type* result,
                        std::vector<ir::Expression> operands, const LaneFunction& compute) {
  ir::Function* helper =
      program.helper(name, result, ir::types_of(operands), [&](ir::Function& made) {
        ir::Expression vector = ir::node(ir::Construct{}, result);
        for (unsigned lane = 0; lane < result->lanes(); ++lane) {
          std::vector<ir::Expression> lanes;
          lanes.reserve(made.parameters.size());
          for (ir::Variable* parameter : made.parameters) {
            lanes.push_back(lane_of_parameter(program.types, parameter, lane));
          }
          vector.operands.push_back(ir::convert(result->element, compute(lanes)));
        }
        made.body.push_back(ir::return_value(std::move(vector)));
      });
  return ir::call(helper, std::move(operands));
}

ir::Expression all_ones_if(ir::Types& types, const ir::Type* type, ir::Expression truth) {
  const ir::Type* integer = types.scalar(Scalar::i32);
  return ir::convert(type, ir::node(ir::Unary{ir::UnaryOp::negate}, integer,
                                    ir::convert(integer, std::move(truth))));
}

std::string name_of(ir::BinaryOp op) {
  static constexpr std::array names{
      "multiply",    "divide",        "remainder", "add",       "subtract",    "shift_left",
      "shift_right", "bit_and",       "bit_xor",   "bit_or",    "less",        "greater",
      "less_equal",  "greater_equal", "equal",     "not_equal", "logical_and", "logical_or"};
  return names.at(static_cast<std::size_t>(op));
}

}  // namespace koine::compiler
