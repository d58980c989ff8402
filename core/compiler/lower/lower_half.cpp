#include "compiler/lower/lower_half.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/lanewise.hpp"

namespace koine::compiler {
namespace {

ir::Expression library_conversion(const ir::Type* type, ir::Expression value) {
  return ir::builtin("convert_" + ir::type_name(type), type, ir::list(std::move(value)));
}

/// Exact, so what follows rounds once.
ir::Expression widened(ir::Types& types, ir::Expression half) {
  const ir::Type* type = types.with_lanes_of(half.type, Scalar::f32);
  return library_conversion(type, std::move(half));
}

std::optional<ir::Expression> without_half(ir::Types& types, ir::Expression& expression) {
  const ir::Type* type = expression.type;
  const bool takes_half = !expression.operands.empty() && expression[0].type->is_half();
  if (expression.is<ir::Convert>() && type->is_half()) {
    ir::Expression value = expression.take(0);
    if (value.type->is(Scalar::boolean))
      value = ir::convert(types.scalar(Scalar::i32), std::move(value));
    return library_conversion(type, std::move(value));
  }
  if (!takes_half) return std::nullopt;

  if (expression.is<ir::Convert>() && !type->is_void()) {
    return ir::convert(type, widened(types, expression.take(0)));
  }
  if (expression.is<ir::Unary>()) {
    constexpr std::int64_t sign_bit = 0x8000;
    const ir::Type* bits = types.with_lanes_of(type, Scalar::u16);
    return ir::reinterpret(type, ir::arithmetic(types, ir::BinaryOp::bit_xor,
                                                ir::reinterpret(bits, expression.take(0)),
                                                ir::constant(bits, sign_bit)));
  }
  const auto* binary = expression.as<ir::Binary>();
  if (binary == nullptr) return std::nullopt;
  if (!ir::yields_truth(binary->op)) {
    return ir::builtin("koine_" + name_of(binary->op), type, std::move(expression.operands));
  }
  return ir::convert(type, ir::compare(types, binary->op, widened(types, expression.take(0)),
                                       widened(types, expression.take(1))));
}

}  // namespace

void lower_half(ir::Program& program, ir::Function& function) {
  ir::for_each_expression(function.body, [&](ir::Expression& expression) {
    if (auto value = without_half(program.types, expression)) expression.become(std::move(*value));
  });
}

}  // namespace koine::compiler
