#include "compiler/analysis/constancy.hpp"

#include <algorithm>

#include "compiler/ir/query.hpp"

namespace koine::compiler {
namespace {

/// One known integer can settle a result whatever the other is: `0 * x`, `x % 1`, `0 && x`.
Constancy of_integers(Constancy a, Constancy b) {
  return a == Constancy::known || b == Constancy::known ? Constancy::known : std::max(a, b);
}

/// Of one of two values, chosen by a condition.
Constancy of_choice(Constancy condition, Constancy a, Constancy b) {
  if (condition == Constancy::opaque || std::min(a, b) == Constancy::opaque)
    return Constancy::opaque;
  return of_integers(condition, of_integers(a, b));
}

class ConstancyWalk {
 public:
  ConstancyWalk(ir::Function& kernel, const VariableSet& known, Behaviours& behaviours)
      : behaviours_{behaviours} {
    // A known range bounds the ids, which can settle a comparison.
    for (const ir::Variable* parameter : kernel.parameters) {
      const bool is_known = known.contains(parameter) || parameter->range_query() != nullptr;
      state_[parameter] = is_known ? Constancy::known : Constancy::opaque;
    }
    walk(kernel.body);
  }

  std::vector<RoundedOperand> operands;

 private:
  using State = std::unordered_map<const ir::Variable*, Constancy>;

  State saved(const VariableSet& variables) {
    State part;
    for (const ir::Variable* variable : variables) part[variable] = state_[variable];
    return part;
  }

  /// Gives whether the result differs from `other`.
  bool merge(const State& other, Constancy condition) {
    bool differs = false;
    for (const auto& [variable, constancy] : other) {
      Constancy& merged = state_[variable];
      merged = of_choice(condition, merged, constancy);
      differs |= merged != constancy;
    }
    return differs;
  }

  void walk(ir::Block& block) {
    for (ir::Statement& statement : block) walk(statement);
  }

  void walk(ir::Statement& statement) {
    if (statement.where.line != 0) where_ = statement.where;
    if (auto* declared = statement.as<ir::Declare>()) {
      const Constancy first = declared->value ? of(*declared->value) : Constancy::literal;
      state_[declared->variable] = first;
    } else if (auto* branch = statement.as<ir::If>()) {
      const Constancy condition = of(branch->condition);
      State other = saved(variables_set_by(statement));
      walk(branch->then);
      for (auto& [variable, constancy] : other) std::swap(state_[variable], constancy);
      walk(branch->otherwise);
      merge(other, condition);
    } else if (auto* choice = statement.as<ir::Switch>()) {
      const Constancy condition = of(choice->value);
      const State before = saved(variables_set_by(statement));
      walk(choice->body);
      merge(before, condition);
    } else if (auto* loop = statement.as<ir::Loop>()) {
      walk_loop(statement, *loop);
    } else {
      ir::for_each_child(
          statement, [&](ir::Expression& root) { of(root); },
          [&](ir::Block& block) { walk(block); });
    }
  }

  void walk_loop(ir::Statement& statement, ir::Loop& loop) {
    constexpr int most_rounds = 4;
    ir::Block start = std::exchange(loop.start, {});
    const VariableSet changed = variables_set_by(statement);
    loop.start = std::move(start);
    walk(loop.start);
    for (int round = 0; round < most_rounds; ++round) {
      const State before = saved(changed);
      const Constancy condition = loop.condition ? of(*loop.condition) : Constancy::literal;
      walk(loop.body);
      if (loop.step) of(*loop.step);
      if (!merge(before, of_integers(condition, Constancy::counted))) break;
    }
  }

  Constancy of(ir::Expression& node) {
    if (const auto* reference = node.as<ir::Reference>()) return state_[reference->variable];
    const Behaviour behaviour = behaviours_.of(node);
    std::vector<Constancy> parts;
    parts.reserve(node.operands.size());
    for (ir::Expression& operand : node.operands) parts.push_back(of(operand));
    if (behaviour.rounds_freely) note_rounding(node, parts);

    const auto* call = node.as<ir::Call>();
    const bool is_arithmetic = node.type->is_floating() && !ir::is_access(node) &&
                               !ir::is_place(node) && (call == nullptr || call->builtin != nullptr);
    Constancy result = Constancy::literal;
    for (const Constancy part : parts)
      result = is_arithmetic ? std::max(result, part) : of_integers(result, part);
    if (node.is<ir::Conditional>()) result = of_choice(parts[0], parts[1], parts[2]);
    if (node.is<ir::Sequence>()) result = parts.back();
    if (node.is<ir::Assign>() && node[0].is<ir::Reference>()) result = parts[1];
    if (node.is<ir::Update>() && node.type->is_floating()) result = std::max(parts[0], parts[1]);
    // A function may still give a constant in place of what it reads.
    const bool is_loaded = is_memory_access(node) || builtin_called_by(node) != nullptr;
    if (behaviour.reads && (is_loaded || result != Constancy::known)) result = Constancy::opaque;
    note_changes(node, result);
    return result;
  }

  void note_rounding(ir::Expression& node, std::vector<Constancy>& parts) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const ir::Type* type = node[i].type;
      if (type->is_pointer() && !node[i].is<ir::AddressOf>() && !node[i].is<ir::Decay>()) continue;
      if (type->is_pointer() && ir::enclosing_variable(node[i][0]) == nullptr) continue;
      const auto [found, is_new] = numbers_.try_emplace(&node[i], operands.size());
      if (is_new) operands.emplace_back();
      operands[found->second] = {&node[i], parts[i], where_};
      if (parts[i] == Constancy::known) parts[i] = Constancy::opaque;  // It will be hidden.
    }
  }

  void note_changes(ir::Expression& node, Constancy result) {
    if (node.is<ir::Assign>() || node.is<ir::Update>()) {
      if (const ir::Variable* variable = ir::enclosing_variable(node[0])) state_[variable] = result;
      return;
    }
    if (!behaviours_.of(node).writes) return;
    for (const ir::Expression& operand : node.operands) {
      if (!operand.is<ir::AddressOf>() && !operand.is<ir::Decay>()) continue;
      if (const ir::Variable* output = ir::enclosing_variable(operand[0])) state_[output] = result;
    }
  }

  Behaviours& behaviours_;
  State state_;
  std::unordered_map<const ir::Expression*, std::size_t> numbers_;
  ir::Location where_;
};

}  // namespace

std::vector<RoundedOperand> rounded_operands(ir::Function& kernel, const VariableSet& known,
                                             Behaviours& behaviours) {
  return std::move(ConstancyWalk{kernel, known, behaviours}.operands);
}

}  // namespace koine::compiler
