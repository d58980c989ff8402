#include "compiler/passes/fuse_multiply_adds.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/passes/expand_updates.hpp"

namespace koine::compiler {
namespace {

bool is_negation(const ir::Expression& value) {
  const auto* unary = value.as<ir::Unary>();
  return unary != nullptr && unary->op == ir::UnaryOp::negate;
}

/// `a * b` or `-(a * b)`. A product of literals is a constant, rounded by itself.
bool is_fusable_product(const ir::Expression& value) {
  const ir::Expression& product = is_negation(value) ? value[0] : value;
  const auto* binary = product.as<ir::Binary>();
  return binary != nullptr && binary->op == ir::BinaryOp::multiply && binary->may_fuse &&
         !(ir::is_literal(product[0]) && ir::is_literal(product[1]));
}

bool is_sum(ir::BinaryOp op) { return op == ir::BinaryOp::add || op == ir::BinaryOp::subtract; }

ir::Expression negated_if(bool wanted, ir::Expression value) {
  const ir::Type* type = value.type;
  return wanted ? ir::node(ir::Unary{ir::UnaryOp::negate}, type, std::move(value))
                : std::move(value);
}

ir::Expression fused(ir::Expression term, bool subtracts_term, ir::Expression addend) {
  const bool is_negated = is_negation(term);
  ir::Expression& product = is_negated ? term[0] : term;
  return ir::builtin("fma", product.type,
                     ir::list(negated_if(is_negated != subtracts_term, product.take(0)),
                              product.take(1), std::move(addend)));
}

}  // namespace

void fuse_multiply_adds(ir::Program& program, ir::Function& function) {
  expand_updates(program, function, [](const ir::Expression& expression) {
    const ir::Update& update = *expression.as<ir::Update>();
    return update.may_fuse && is_sum(update.op) && update.computed_in->is_floating() &&
           is_fusable_product(expression[1]);
  });
  ir::for_each_expression(function.body, [](ir::Expression& sum) {
    const auto* binary = sum.as<ir::Binary>();
    if (binary == nullptr || !binary->may_fuse || !is_sum(binary->op) || !sum.type->is_floating())
      return;
    const bool subtracts = binary->op == ir::BinaryOp::subtract;
    if (is_fusable_product(sum[0])) {
      sum.become(fused(sum.take(0), false, negated_if(subtracts, sum.take(1))));
    } else if (is_fusable_product(sum[1])) {
      sum.become(fused(sum.take(1), subtracts, sum.take(0)));
    }
  });
}

}  // namespace koine::compiler
