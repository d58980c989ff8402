#include "compiler/lower/fuse_multiply_adds.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/expand_updates.hpp"

namespace koine::compiler {
namespace {

bool is_negation(const ir::Expression& value) {
  const auto* unary = value.as<ir::Unary>();
  return unary != nullptr && unary->op == ir::UnaryOp::negate;
}

bool is_sum(ir::BinaryOp op) { return op == ir::BinaryOp::add || op == ir::BinaryOp::subtract; }

/// A product of literals is a constant, rounded by itself.
bool is_fusable_product(const ir::Expression& term) {
  const ir::Expression& product = is_negation(term) ? term[0] : term;
  const auto* binary = product.as<ir::Binary>();
  return binary != nullptr && binary->op == ir::BinaryOp::multiply && binary->may_fuse &&
         !(ir::is_literal(product[0]) && ir::is_literal(product[1]));
}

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

bool is_fusable_sum(const ir::Expression& node) {
  if (const auto* update = node.as<ir::Update>())
    return update->may_fuse && is_sum(update->op) && update->computed_in->is_floating();
  const auto* binary = node.as<ir::Binary>();
  return binary != nullptr && binary->may_fuse && is_sum(binary->op) && node.type->is_floating();
}

ir::Expression* fusable_product(ir::Expression& term) {
  if (!is_fusable_product(term)) return nullptr;
  return is_negation(term) ? &term[0] : &term;
}

void fuse_multiply_adds(ir::Program& program, ir::Function& function) {
  expand_updates(program, function, [](const ir::Expression& update) {
    return is_fusable_sum(update) && is_fusable_product(update[1]);
  });
  ir::for_each_expression(function.body, [](ir::Expression& sum) {
    if (!sum.is<ir::Binary>() || !is_fusable_sum(sum)) return;
    const bool subtracts = sum.as<ir::Binary>()->op == ir::BinaryOp::subtract;
    if (is_fusable_product(sum[0])) {
      sum.become(fused(sum.take(0), false, negated_if(subtracts, sum.take(1))));
    } else if (is_fusable_product(sum[1])) {
      sum.become(fused(sum.take(1), subtracts, sum.take(0)));
    }
  });
}

}  // namespace koine::compiler
