#include "compiler/lower/order_operands.hpp"

#include "compiler/analysis/effects.hpp"
#include "compiler/analysis/statement_facts.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/fuse_multiply_adds.hpp"

namespace koine::compiler {
namespace {

/// The variables that an operand sets and that stand elsewhere in the expression too, as in
/// `f(k++, k)`. C leaves that undefined, but C++ often gives it an order.
std::vector<const ir::Variable*> contested_in(ir::Expression& root) {
  std::unordered_map<const ir::Variable*, unsigned> mentions;
  for (ir::Expression& operand : root.operands) {
    for (const ir::Variable* variable : variables_set_by(operand)) mentions[variable] = 0;
  }
  std::vector<const ir::Variable*> contested;
  if (mentions.empty()) return contested;
  ir::for_each_expression(root, [&](ir::Expression& node) {
    const auto* reference = node.as<ir::Reference>();
    const auto found = reference != nullptr ? mentions.find(reference->variable) : mentions.end();
    if (found != mentions.end() && ++found->second == 2) contested.push_back(found->first);
  });
  return contested;
}

class OperandOrdering {
 public:
  OperandOrdering(ir::Program& program, ir::Function& function, const EffectAnalysis& effects)
      : program_{program},
        function_{function},
        effects_{effects},
        exposed_{EffectAnalysis::exposed_in(function)} {}

  void order_root(ir::Expression& root) {
    std::vector<const ir::Variable*> added = contested_in(root);
    std::erase_if(added, [&](const ir::Variable* one) { return !exposed_.insert(one).second; });
    order(root);
    for (const ir::Variable* variable : added) exposed_.erase(variable);
  }

 private:
  /// Gives the effects of the whole expression.
  Effects order(ir::Expression& node) {
    const std::vector<ir::Expression*> operands = in_order(node);
    std::vector<Effects> each;
    each.reserve(operands.size());
    Effects all;
    std::size_t early_count = 0;
    for (ir::Expression* operand : operands) {
      each.push_back(order(*operand));
      if (node.is<ir::Update>() && operand == operands.back())
        each.back() |= {.reads = effects_.of(node, exposed_).reads};
      if (each.back().conflicts_with(all)) early_count = each.size() - 1;
      all |= each.back();
    }
    all |= effects_.of(node, exposed_);
    if (early_count == 0 || is_sequenced(node)) return all;

    std::vector<ir::Expression> steps;
    for (std::size_t i = 0; i < early_count; ++i) {
      if (each[i].any())
        *operands[i] = ir::saved(program_, function_, std::move(*operands[i]), steps);
    }
    put_first(std::move(steps), node);
    return all;
  }

  static bool is_sequenced(const ir::Expression& node) {
    const auto* binary = node.as<ir::Binary>();
    const bool chooses = node.is<ir::Conditional>() || (binary && ir::is_logical(binary->op));
    return node.is<ir::Sequence>() || node.is<ir::Aggregate>() ||
           (chooses && !node[0].type->is_vector());
  }

  /// A product that will be fused stays where it is, so its factors stand for it.
  static std::vector<ir::Expression*> in_order(ir::Expression& node) {
    std::vector<ir::Expression*> operands;
    const bool is_store = node.is<ir::Assign>() || node.is<ir::Update>();
    for (ir::Expression& operand : std::span{node.operands}.subspan(is_store ? 1 : 0)) {
      ir::Expression* product = is_fusable_sum(node) ? fusable_product(operand) : nullptr;
      if (product == nullptr) {
        operands.push_back(&operand);
      } else {
        for (ir::Expression& factor : product->operands) operands.push_back(&factor);
      }
    }
    if (is_store) operands.push_back(&node[0]);
    return operands;
  }

  void put_first(std::vector<ir::Expression> steps, ir::Expression& node) {
    const ir::Location where = node.where;
    if (node.is<ir::Index>()) {
      ir::Expression address =
          ir::arithmetic(program_.types, ir::BinaryOp::add, node.take(0), node.take(1));
      node = ir::dereference(ir::after(std::move(steps), std::move(address)));
    } else {
      node = ir::after(std::move(steps), std::move(node));
    }
    node.where = where;
  }

  ir::Program& program_;
  ir::Function& function_;
  const EffectAnalysis& effects_;
  EffectAnalysis::Variables exposed_;
};

}  // namespace

void order_operands(ir::Program& program) {
  const EffectAnalysis effects{program};
  for (ir::Function* function : ir::reachable(program)) {
    OperandOrdering ordering{program, *function, effects};
    ir::for_each_root(function->body, [&](ir::Expression& root) { ordering.order_root(root); });
  }
}

}  // namespace koine::compiler
