#include "compiler/lower/mask_shift_counts.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

void mask_count(ir::Types& types, ir::Expression& count, const ir::Type* shifted) {
  const unsigned mask = shifted->lane_bits() - 1;
  if (auto* literal = (count.is<ir::Splat>() ? count[0] : count).as<ir::Integer>()) {
    literal->bits &= mask;
    return;
  }
  ir::Expression low_bits = ir::constant(count.type, mask);
  count = ir::arithmetic(types, ir::BinaryOp::bit_and, std::move(count), std::move(low_bits));
}

}  // namespace

void mask_shift_counts(ir::Program& program, ir::Function& function) {
  ir::for_each_expression(function.body, [&](ir::Expression& expression) {
    if (const auto* binary = expression.as<ir::Binary>(); binary && ir::is_shift(binary->op)) {
      mask_count(program.types, expression[1], expression.type);
    } else if (const auto* update = expression.as<ir::Update>();
               update && ir::is_shift(update->op)) {
      mask_count(program.types, expression[1], update->computed_in);
    }
  });
}

}  // namespace koine::compiler
