#include "compiler/lower/lower_reinterpretation.hpp"

#include <bit>
#include <cmath>

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

void define_reinterpretation(ir::Program& program, ir::Function& helper) {
  ir::Record* both = program.add_record({.name = "Bits", .is_union = true});
  both->append({.name = "from", .type = helper.parameters[0]->type});
  both->append({.name = "to", .type = helper.result});
  ir::Variable* bits = program.add_variable("bits", program.types.record(both));
  helper.body.push_back(
      ir::declare(bits, ir::node(ir::Aggregate{}, bits->type, ir::value_of(helper.parameters[0]))));
  helper.body.push_back(ir::return_value(ir::load(ir::member(ir::place_of(bits), 1))));
}

ir::Expression from_bits(ir::Types& types, const ir::Type* type, double value) {
  const std::uint64_t bits = type->is(Scalar::f64)
                                 ? std::bit_cast<std::uint64_t>(value)
                                 : std::bit_cast<std::uint32_t>(static_cast<float>(value));
  const ir::Type* word = types.scalar(ir::integer_scalar(type->lane_bits(), false));
  return ir::reinterpret(type, ir::node(ir::Integer{bits}, word));
}

/// `half` is held in an integer by now.
bool is_held_as_integer(const ir::Type* type) {
  return type->is_scalar() && (type->is_integer() || type->is_half());
}

}  // namespace

void lower_reinterpretation(ir::Program& program, ir::Function& function, const Target& target) {
  ir::for_each_expression(function.body, [&](ir::Expression& expression) {
    if (const auto* real = expression.as<ir::Real>();
        real != nullptr && !std::isfinite(real->value) && !target.language.has_reinterpretation) {
      expression.become(from_bits(program.types, expression.type, real->value));
    }
    if (!expression.is<ir::Reinterpret>()) return;
    const ir::Type* from = expression[0].type;
    const ir::Type* to = expression.type;
    if (is_held_as_integer(from) && is_held_as_integer(to)) {
      expression.kind = ir::Convert{};
    } else if (!target.language.has_reinterpretation || !from->is_number() || !to->is_number()) {
      expression.kind = ir::Call{program.helper("reinterpret", to, {from}, [&](ir::Function& made) {
        define_reinterpretation(program, made);
      })};
    }
  });
}

}  // namespace koine::compiler
