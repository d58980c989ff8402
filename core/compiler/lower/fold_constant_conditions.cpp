#include "compiler/lower/fold_constant_conditions.hpp"

#include <compare>

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

std::optional<bool> known_truth(const ir::Expression& value) {
  const auto* integer = value.as<ir::Integer>();
  if (integer == nullptr || !value.type->is_integer()) return std::nullopt;
  return integer->bits != 0;
}

std::optional<bool> known_comparison(ir::BinaryOp op, const ir::Expression& left,
                                     const ir::Expression& right) {
  if (!known_truth(left) || !known_truth(right)) return std::nullopt;
  const std::uint64_t a = left.as<ir::Integer>()->bits;
  const std::uint64_t b = right.as<ir::Integer>()->bits;
  const std::strong_ordering order =
      left.type->is_signed() ? static_cast<std::int64_t>(a) <=> static_cast<std::int64_t>(b)
                             : a <=> b;
  switch (op) {
    case ir::BinaryOp::less: return std::is_lt(order);
    case ir::BinaryOp::greater: return std::is_gt(order);
    case ir::BinaryOp::less_equal: return std::is_lteq(order);
    case ir::BinaryOp::greater_equal: return std::is_gteq(order);
    case ir::BinaryOp::equal: return std::is_eq(order);
    case ir::BinaryOp::not_equal: return std::is_neq(order);
    case ir::BinaryOp::logical_and: return a != 0 && b != 0;
    case ir::BinaryOp::logical_or: return a != 0 || b != 0;
    default: return std::nullopt;
  }
}

void fold(ir::Expression& node) {
  if (node.operands.empty()) return;
  const std::optional<bool> first = known_truth(node[0]);
  if (!first) return;
  if (node.is<ir::Convert>() && node.type->is_scalar()) {
    node.become(ir::convert(node.type, node.take(0)));
  } else if (node.is<ir::Conditional>()) {
    node.become(node.take(*first ? 1 : 2));
  } else if (const auto* binary = node.as<ir::Binary>()) {
    const bool short_circuits =
        binary->op == (*first ? ir::BinaryOp::logical_or : ir::BinaryOp::logical_and);
    const std::optional<bool> answer =
        short_circuits ? first : known_comparison(binary->op, node[0], node[1]);
    if (answer) node.become(ir::constant(node.type, *answer ? 1 : 0));
  }
}

}  // namespace

void fold_constant_conditions(ir::Program& /*program*/, ir::Function& function) {
  ir::for_each_expression(function.body, fold);
  // The user's branches stay as written: they may hold labels, and their lines are for debugging.
  if (function.origin == ir::Origin::user) return;
  ir::for_each_statement(function.body, [](ir::Statement& statement) {
    auto* branch = statement.as<ir::If>();
    if (branch == nullptr) return;
    if (const std::optional<bool> taken = known_truth(branch->condition)) {
      ir::Block kept = std::move(*taken ? branch->then : branch->otherwise);
      statement.kind = std::move(kept);
    }
  });
}

}  // namespace koine::compiler
