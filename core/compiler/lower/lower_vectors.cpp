#include "compiler/lower/lower_vectors.hpp"

#include <algorithm>

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/expand_updates.hpp"
#include "compiler/lower/lanewise.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

using Lanes = std::vector<ir::Expression>;

std::string lane_digits(const ir::Swizzle& swizzle) {
  std::string digits;
  for (const std::uint8_t lane : swizzle.lanes()) digits += formatted("{:x}", lane);
  return digits;
}

class VectorLowering {
 public:
  VectorLowering(ir::Program& program, ir::Function& function)
      : program_{program}, types_{program.types}, function_{function} {}

  /// The node's operands are lowered already, but for swizzled places, which wait for their user.
  std::optional<ir::Expression> lowered(ir::Expression& vector) {
    if (vector.is<ir::Load>() && vector[0].is<ir::Swizzle>()) {
      return shuffled(ir::load(vector[0].take(0)), *vector[0].as<ir::Swizzle>());
    }
    if (vector.is<ir::Assign>() && vector[0].is<ir::Swizzle>())
      return store_lanes(vector[0], vector.take(1));
    if (const auto* swizzle = vector.as<ir::Swizzle>(); swizzle && !ir::is_place(vector)) {
      return shuffled(vector.take(0), *swizzle);
    }
    if (vector.is<ir::Construct>()) return constructed(vector);
    if (vector.is<ir::Splat>()) return splat(vector);
    if (vector.is<ir::Convert>()) {
      return each_lane("convert", vector, [](Lanes& lanes) { return lanes[0]; });
    }
    if (const auto* unary = vector.as<ir::Unary>()) return unary_operation(unary->op, vector);
    if (const auto* binary = vector.as<ir::Binary>()) return binary_operation(binary->op, vector);
    if (vector.is<ir::Conditional>() && vector[0].type->is_vector()) return selection(vector);
    return std::nullopt;
  }

 private:
  ir::Expression each_lane(const std::string& name, ir::Expression& vector,
                           const LaneFunction& compute) {
    return lanewise(program_, name, vector.type, std::move(vector.operands), compute);
  }

  /// `build` applied to the operands in place if they can be repeated, else inside a helper.
  ir::Expression from_lanes(const std::string& name, const ir::Type* type, Lanes operands,
                            bool can_repeat, const std::function<Lanes(const Lanes&)>& build) {
    if (can_repeat) return {ir::Construct{}, type, build(operands)};
    ir::Function* helper =
        program_.helper(name, type, ir::types_of(operands), [&](ir::Function& made) {
          made.body.push_back(
              ir::return_value({ir::Construct{}, type, build(ir::values_of(made.parameters))}));
        });
    return ir::call(helper, std::move(operands));
  }

  ir::Expression shuffled(ir::Expression source, const ir::Swizzle& swizzle) {
    const ir::Type* type = types_.number(source.type->scalar, swizzle.count);
    const bool can_repeat = ir::is_trivial(source) && source.is<ir::Load>();
    return from_lanes("lanes_" + lane_digits(swizzle), type, ir::list(std::move(source)),
                      can_repeat, [&](const Lanes& operands) {
                        Lanes lanes;
                        for (const std::uint8_t lane : swizzle.lanes()) {
                          lanes.push_back(ir::lane_of(types_, operands[0], lane));
                        }
                        return lanes;
                      });
  }

  ir::Expression splat(ir::Expression& vector) {
    const bool can_repeat = ir::is_trivial(vector[0]);
    return from_lanes(
        "splat", vector.type, std::move(vector.operands), can_repeat,
        [&](const Lanes& operands) { return Lanes(vector.type->lanes(), operands[0]); });
  }

  ir::Expression constructed(ir::Expression& vector) {
    Lanes parts;
    for (ir::Expression& part : vector.operands) {
      if (part.is<ir::Construct>()) {
        std::ranges::move(part.operands, std::back_inserter(parts));
      } else {
        parts.push_back(std::move(part));
      }
    }
    if (parts.size() == vector.type->lanes())
      return {ir::Construct{}, vector.type, std::move(parts)};
    const bool can_repeat = std::ranges::all_of(parts, ir::is_trivial);
    return from_lanes("join", vector.type, std::move(parts), can_repeat,
                      [&](const Lanes& operands) {
                        Lanes lanes;
                        for (const ir::Expression& part : operands) {
                          for (unsigned lane = 0; lane < part.type->lanes(); ++lane) {
                            lanes.push_back(ir::lane_of(types_, part, lane));
                          }
                        }
                        return lanes;
                      });
  }

  /// The value is copied first, since it may overlap the lanes that are written.
  ir::Expression store_lanes(ir::Expression& place, ir::Expression value) {
    const ir::Swizzle swizzle = *place.as<ir::Swizzle>();
    ir::Variable* copy = program_.add_temporary(function_, "lanes", value.type);
    Lanes steps = ir::list(ir::assign(ir::place_of(copy), std::move(value)));
    ir::pin(program_, function_, place, steps);
    for (unsigned i = 0; i < swizzle.count; ++i) {
      steps.push_back(ir::assign(ir::swizzle(types_, place[0], swizzle.lanes().subspan(i, 1)),
                                 ir::lane_of(types_, ir::value_of(copy), i)));
    }
    return ir::after(std::move(steps), ir::value_of(copy));
  }

  /// Lanes wrap around on overflow, as they do under every OpenCL driver.
  ir::Expression wrapping(ir::BinaryOp op, ir::Expression left, ir::Expression right) {
    const ir::Type* type = left.type;
    if (type->is_integer())
      type = types_.scalar(ir::integer_scalar(std::max(type->lane_bits(), 32U), false));
    return ir::arithmetic(types_, op, ir::convert(type, std::move(left)),
                          ir::convert(type, std::move(right)));
  }

  ir::Expression unary_operation(ir::UnaryOp op, ir::Expression& vector) {
    const ir::Type* operand = vector[0].type->element;
    const ir::Type* result = vector.type->element;
    if (op == ir::UnaryOp::logical_not) {
      return each_lane("logical_not", vector, [&](Lanes& lanes) {
        return all_ones_if(types_, result,
                           ir::compare(types_, ir::BinaryOp::equal, lanes[0], ir::zero(operand)));
      });
    }
    if (op == ir::UnaryOp::complement) {
      return each_lane("complement", vector, [&](Lanes& lanes) {
        return wrapping(ir::BinaryOp::bit_xor, lanes[0], ir::constant(operand, -1));
      });
    }
    return each_lane("negate", vector, [&](Lanes& lanes) {
      return operand->is_floating() ? ir::node(ir::Unary{op}, operand, lanes[0])
                                    : wrapping(ir::BinaryOp::subtract, ir::zero(operand), lanes[0]);
    });
  }

  ir::Expression binary_operation(ir::BinaryOp op, ir::Expression& vector) {
    using enum ir::BinaryOp;
    const ir::Type* result = vector.type->element;
    return each_lane(name_of(op), vector, [&](Lanes& lanes) {
      if (ir::yields_truth(op))
        return all_ones_if(types_, result, ir::compare(types_, op, lanes[0], lanes[1]));
      if (op == add || op == subtract || op == multiply || op == shift_left) {
        return wrapping(op, lanes[0], lanes[1]);
      }
      return ir::arithmetic(types_, op, lanes[0], lanes[1]);
    });
  }

  ir::Expression selection(ir::Expression& vector) {
    const ir::Type* test = types_.scalar(ir::integer_scalar(vector[0].type->lane_bits(), true));
    return each_lane("choose", vector, [&](Lanes& lanes) {
      return ir::conditional(
          ir::compare(types_, ir::BinaryOp::less, ir::convert(test, lanes[0]), ir::zero(test)),
          lanes[1], lanes[2]);
    });
  }

  ir::Program& program_;
  ir::Types& types_;
  ir::Function& function_;
};

}  // namespace

void lower_vectors(ir::Program& program, ir::Function& function) {
  expand_updates(program, function,
                 [](const ir::Expression& update) { return update.type->is_vector(); });
  VectorLowering lowering{program, function};
  ir::for_each_expression(function.body, [&](ir::Expression& expression) {
    if (!expression.type->is_vector()) return;
    if (auto value = lowering.lowered(expression)) expression.become(std::move(*value));
  });
  // As a statement, an assignment to lanes need not give its value.
  ir::for_each_statement(function.body, [](ir::Statement& statement) {
    auto* evaluation = statement.as<ir::Evaluate>();
    if (evaluation == nullptr || !evaluation->value.is<ir::Sequence>()) return;
    Lanes& steps = evaluation->value.operands;
    if (ir::is_trivial(steps.back())) steps.pop_back();
    evaluation->value.type = steps.back().type;
  });
}

}  // namespace koine::compiler
