#include "compiler/analysis/id_dependence.hpp"

#include <algorithm>
#include <utility>

#include "compiler/analysis/effects.hpp"

namespace koine::compiler {

IdDependence::IdDependence(ir::Function& kernel, Axes considered, Behaviours& behaviours)
    : considered_{considered}, behaviours_{behaviours} {
  for (const ir::Variable* parameter : kernel.parameters) {
    variables_[parameter] = {considered.x && parameter->is_id(0),
                             considered.y && parameter->is_id(1)};
  }
  for (const ir::Variable* variable : EffectAnalysis::exposed_in(kernel)) {
    if (variable != nullptr && !variable->is_static) variables_[variable] = considered;
  }
  while (std::exchange(has_grown_, false)) spread(kernel.body);
}

Axes IdDependence::of(const ir::Variable* variable) const {
  const auto found = variables_.find(variable);
  return found != variables_.end() ? found->second : Axes{};
}

Axes IdDependence::of_node(const ir::Expression& node) const {
  if (const auto* reference = node.as<ir::Reference>()) return of(reference->variable);
  if (is_group_barrier(node)) return {};
  return node.is<ir::Temporary>() || behaviours_.of(node).has_effect() ? considered_ : Axes{};
}

Axes IdDependence::of(ir::Expression& root) const {
  Axes axes;
  ir::for_each_expression(root, [&](ir::Expression& node) { axes |= of_node(node); });
  return axes;
}

Axes IdDependence::of(ir::Statement& statement) const {
  const auto* declared = statement.as<ir::Declare>();
  Axes axes = declared != nullptr ? of(declared->variable) : Axes{};
  ir::for_each_child(
      statement, [&](ir::Expression& root) { axes |= of(root); },
      [&](ir::Block& block) {
        for (ir::Statement& inner : block) axes |= of(inner);
      });
  return axes;
}

bool IdDependence::is_common(ir::Statement& statement) const {
  if (auto* branch = statement.as<ir::If>()) return !of(branch->condition).any();
  auto* loop = statement.as<ir::Loop>();
  return loop != nullptr && !(loop->condition && of(*loop->condition).any()) &&
         !has_varying_exit(loop->body);
}

bool IdDependence::has_varying_exit(ir::Block& block) const {
  return std::ranges::any_of(block, [&](ir::Statement& statement) {
    if (!exits_of(statement).any()) return false;
    auto* branch = statement.as<ir::If>();
    if (branch == nullptr || !is_common(statement)) return of(statement).any();
    return has_varying_exit(branch->then) || has_varying_exit(branch->otherwise);
  });
}

void IdDependence::spread(ir::Block& block) {
  for (ir::Statement& statement : block) {
    if (!is_common(statement)) {
      include(variables_set_by(statement), of(statement));
    } else if (auto* loop = statement.as<ir::Loop>()) {
      spread(loop->body);
      if (loop->step) spread_step(*loop->step);
    } else {
      spread(statement.as<ir::If>()->then);
      spread(statement.as<ir::If>()->otherwise);
    }
  }
}

void IdDependence::spread_step(ir::Expression& step) {
  if (!step.is<ir::Sequence>()) return include(variables_set_by(step), of(step));
  for (ir::Expression& part : step.operands) spread_step(part);
}

void IdDependence::include(const VariableSet& variables, Axes axes) {
  for (const ir::Variable* variable : variables) {
    Axes& known = variables_[variable];
    const Axes before = known;
    has_grown_ |= (known |= axes) != before;
  }
}

}  // namespace koine::compiler
