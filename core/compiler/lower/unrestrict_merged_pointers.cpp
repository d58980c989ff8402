#include "compiler/lower/unrestrict_merged_pointers.hpp"

#include <algorithm>
#include <utility>

#include "compiler/analysis/merging_loads.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

/// A function's parameters, and the variables whose addresses it takes. Null stands for a pointer
/// that comes from memory or from a number.
using Roots = std::set<const ir::Variable*>;

class MergeFinder {
 public:
  /// `merged` has those of the functions that it calls, and gets its own.
  MergeFinder(ir::Function& function, Roots& merged) : merged_{merged} {
    for (const ir::Variable* parameter : function.parameters) roots_[parameter] = {parameter};
    while (std::exchange(has_grown_, false)) {
      ir::for_each_statement(function.body, [&](ir::Statement& statement) { follow(statement); });
      ir::for_each_expression(function.body, [&](ir::Expression& node) { follow(node); });
    }
  }

  bool has_merges() const { return has_merges_; }

  bool is_merged(const ir::Variable* variable) {
    return std::ranges::any_of(roots_[variable], [&](const ir::Variable* root) {
      return root != nullptr && merged_.contains(root);
    });
  }

 private:
  void follow(const ir::Statement& statement) {
    if (const auto* declared = statement.as<ir::Declare>(); declared && declared->value)
      flow(*declared->value, roots_[declared->variable]);
    if (const auto* exit = statement.as<ir::Return>(); exit && exit->value)
      flow(*exit->value, results_);
  }

  void follow(const ir::Expression& node) {
    if (const auto* call = node.as<ir::Call>()) {
      for (std::size_t i = 0; i < node.operands.size(); ++i) {
        if (merged_.contains(call->callee->parameters[i])) escape(node[i]);
      }
    } else if (node.is<ir::Assign>()) {
      const ir::Variable* variable = ir::enclosing_variable(node[0]);
      variable != nullptr ? flow(node[1], roots_[variable]) : escape(node[1]);
    } else if (node.is<ir::Conditional>()) {
      Roots both;
      const bool had_grown = has_grown_;
      flow(node, both);
      has_grown_ = had_grown;
    } else if (node.is<ir::AddressOf>() || node.is<ir::Decay>()) {
      escape(node[0]);
    }
  }

  void flow(const ir::Expression& value, Roots& into) {
    if (!value.type->holds_pointers()) return;
    for (const ir::Variable* root : roots_of(value)) has_grown_ |= into.insert(root).second;
    if (into.size() < 2) return;
    merged_.insert(into.begin(), into.end());
    has_merges_ = true;
  }

  /// To where it may meet any other.
  void escape(const ir::Expression& value) {
    if (!value.type->holds_pointers()) return;
    merged_.merge(roots_of(value));
    has_merges_ = true;
  }

  Roots roots_of(const ir::Expression& value) {
    if (const auto* reference = value.as<ir::Reference>()) return roots_[reference->variable];
    if (value.is<ir::AddressOf>() || value.is<ir::Decay>()) {
      const ir::Expression& object = ir::whole_object(value[0]);
      const bool is_reached = object.is<ir::Index>() || object.is<ir::Dereference>();
      return is_reached ? roots_of(object[0]) : Roots{ir::variable_of(object)};
    }
    if (value.is<ir::Index>() || value.is<ir::Dereference>() ||
        (value.is<ir::Convert>() && !value[0].type->is_pointer()))
      return {nullptr};
    Roots all;
    const std::size_t first = value.is<ir::Sequence>()      ? value.operands.size() - 1
                              : value.is<ir::Conditional>() ? 1
                                                            : 0;
    for (const ir::Expression& operand : std::span{value.operands}.subspan(first)) {
      if (operand.type->holds_pointers()) all.merge(roots_of(operand));
    }
    return all;
  }

  Roots& merged_;
  std::map<const ir::Variable*, Roots> roots_;
  Roots results_;
  bool has_grown_ = true;
  bool has_merges_ = false;
};

void unrestrict_merging_loads(ir::Program& program, const std::vector<ir::Function*>& functions) {
  MergingLoads loads;
  for (ir::Function* function : functions) loads.add(*function);
  for (ir::Function* entry_point : program.entry_points) {
    const Roots hazards = loads.hazards_of(*entry_point);
    if (hazards.empty()) continue;
    for (ir::Function* function : ir::reachable_from({entry_point})) {
      ir::for_each_variable(*function, [&](ir::Variable* variable) {
        if (function != entry_point || hazards.contains(variable)) variable->is_restrict = false;
      });
    }
  }
}

}  // namespace

void unrestrict_merged_pointers(ir::Program& program) {
  const std::vector<ir::Function*> functions = ir::reachable(program);
  bool has_restrict = false;
  for (ir::Function* function : functions)
    ir::for_each_variable(*function,
                          [&](ir::Variable* variable) { has_restrict |= variable->is_restrict; });
  if (!has_restrict) return;

  Roots merged;
  std::set<const ir::Function*> merging;
  for (ir::Function* function : functions) {
    MergeFinder finder{*function, merged};
    bool merges = finder.has_merges();
    ir::for_each_expression(function->body, [&](ir::Expression& node) {
      if (const auto* call = node.as<ir::Call>()) merges |= merging.contains(call->callee);
    });
    if (merges) merging.insert(function);
    const bool loses_all = merges && function->role != ir::Function::Role::entry_point;
    ir::for_each_variable(*function, [&](ir::Variable* variable) {
      if (variable->is_restrict && (loses_all || finder.is_merged(variable)))
        variable->is_restrict = false;
    });
  }
  unrestrict_merging_loads(program, functions);
}

}  // namespace koine::compiler
