#include "compiler/analysis/effects.hpp"

#include <algorithm>

#include "compiler/analysis/builtin_facts.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

Effects of_builtin(const ir::Expression& call) {
  using Reach = BuiltinFacts::Reach;
  const BuiltinFacts& facts = facts_of(call);
  const bool takes_output = std::ranges::any_of(call.operands, [](const ir::Expression& operand) {
    return operand.type->is_pointer() && !operand.type->pointee.is_const;
  });
  return {.reads = facts.reach != Reach::nothing || facts.state == BuiltinFacts::State::read,
          .writes = (facts.reach != Reach::nothing && takes_output) ||
                    facts.state == BuiltinFacts::State::written ||
                    facts.ordering != BuiltinFacts::Ordering::none ||
                    facts.party == BuiltinFacts::Party::work_group};
}

}  // namespace

EffectAnalysis::EffectAnalysis(const ir::Program& program) {
  for (ir::Function* function : ir::reachable(program)) {
    Effects effects;
    ir::for_each_expression(function->body, [&](ir::Expression& node) { effects |= of(node, {}); });
    of_calls_[function] = effects;
  }
}

EffectAnalysis::Variables EffectAnalysis::exposed_in(ir::Function& function) {
  Variables exposed;
  ir::for_each_expression(function.body, [&](ir::Expression& node) {
    if (node.is<ir::AddressOf>() || node.is<ir::Decay>())
      exposed.insert(ir::enclosing_variable(node[0]));
  });
  return exposed;
}

Effects EffectAnalysis::of(const ir::Expression& node, const Variables& exposed) const {
  if (const auto* call = node.as<ir::Call>()) return of_calls_.at(call->callee);
  if (node.is<ir::Builtin>()) return of_builtin(node);
  if (!ir::is_access(node)) return {};

  const ir::Space space = ir::qualifiers_of(node[0]).space;
  const ir::Variable* variable = ir::enclosing_variable(node[0]);
  const bool is_own = variable != nullptr && space == ir::Space::private_;
  if (space == ir::Space::constant || (is_own && !exposed.contains(variable))) return {};
  return {.reads = !node.is<ir::Assign>(), .writes = !node.is<ir::Load>()};
}

}  // namespace koine::compiler
