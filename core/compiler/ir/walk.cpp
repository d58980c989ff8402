#include "compiler/ir/walk.hpp"

#include <algorithm>
#include <unordered_set>

namespace koine::compiler::ir {
namespace {

void substitute(Variable*& variable, const Renaming& renaming) {
  if (const auto found = renaming.find(variable); found != renaming.end()) variable = found->second;
}

}  // namespace

void for_each_child(Statement& statement, const ExpressionVisitor& on_expression,
                    const BlockVisitor& on_block) {
  const auto on_optional = [&](std::optional<Expression>& expression) {
    if (expression) on_expression(*expression);
  };
  std::visit(Overloaded{
                 [&](Block& block) { on_block(block); },
                 [&](Declare& declaration) { on_optional(declaration.value); },
                 [&](Evaluate& evaluation) { on_expression(evaluation.value); },
                 [&](If& branch) {
                   on_expression(branch.condition);
                   on_block(branch.then);
                   on_block(branch.otherwise);
                 },
                 [&](Loop& loop) {
                   on_block(loop.start);
                   on_optional(loop.condition);
                   on_block(loop.body);
                   on_optional(loop.step);
                 },
                 [&](Switch& choice) {
                   on_expression(choice.value);
                   on_block(choice.body);
                 },
                 [&](Case& label) { on_optional(label.value); },
                 [&](Return& exit) { on_optional(exit.value); },
                 [](auto& /*leaf*/) {},
             },
             statement.kind);
}

void for_each_block(Block& block, const BlockVisitor& visit) {
  const ExpressionVisitor skip = [](Expression&) {};
  const BlockVisitor descend = [&](Block& inner) { for_each_block(inner, visit); };
  for (Statement& statement : block) for_each_child(statement, skip, descend);
  visit(block);
}

void for_each_statement(Block& block, const std::function<void(Statement&)>& visit) {
  for_each_block(block, [&](Block& inner) {
    for (Statement& statement : inner) visit(statement);
  });
}

void for_each_root(Block& block, const ExpressionVisitor& visit) {
  const BlockVisitor descend = [&](Block& inner) { for_each_root(inner, visit); };
  for (Statement& statement : block) for_each_child(statement, visit, descend);
}

void for_each_expression(Expression& root, const ExpressionVisitor& visit) {
  for (Expression& operand : root.operands) for_each_expression(operand, visit);
  visit(root);
}

void for_each_expression(Block& block, const ExpressionVisitor& visit) {
  for_each_root(block, [&](Expression& root) { for_each_expression(root, visit); });
}

void for_each_expression(Statement& statement, const ExpressionVisitor& visit) {
  for_each_child(
      statement, [&](Expression& root) { for_each_expression(root, visit); },
      [&](Block& inner) { for_each_expression(inner, visit); });
}

void for_each_variable(Function& function, const std::function<void(Variable*&)>& visit) {
  std::ranges::for_each(function.parameters, visit);
  std::ranges::for_each(function.temporaries, visit);
  for_each_statement(function.body, [&](Statement& statement) {
    if (auto* declaration = statement.as<Declare>()) visit(declaration->variable);
  });
}

bool any_node(const Expression& root, const std::function<bool(const Expression&)>& test) {
  return test(root) || std::ranges::any_of(root.operands, [&](const Expression& operand) {
           return any_node(operand, test);
         });
}

std::vector<Function*> reachable_from(const std::vector<Function*>& roots,
                                      const std::function<bool(const Function&)>& skip) {
  std::vector<Function*> order;
  std::unordered_set<Function*> seen;
  const std::function<void(Function*)> reach = [&](Function* function) {
    if (!seen.insert(function).second || (skip && skip(*function))) return;
    for_each_expression(function->body, [&](Expression& expression) {
      if (const auto* call = expression.as<Call>()) reach(call->callee);
    });
    order.push_back(function);
  };
  for (Function* root : roots) reach(root);
  return order;
}

std::vector<Function*> reachable(const Program& program) {
  std::vector<Function*> roots = program.kernels;
  roots.insert(roots.end(), program.entry_points.begin(), program.entry_points.end());
  return reachable_from(roots);
}

std::vector<Variable*> static_variables(const std::vector<Function*>& functions) {
  std::vector<Variable*> order;
  std::unordered_set<Variable*> seen;
  const ExpressionVisitor reach = [&](Expression& expression) {
    const auto* reference = expression.as<Reference>();
    if (reference == nullptr || !reference->variable->is_static) return;
    Variable* variable = reference->variable;
    if (!seen.insert(variable).second) return;
    if (variable->initializer) for_each_expression(*variable->initializer, reach);
    order.push_back(variable);
  };
  for (Function* function : functions) for_each_expression(function->body, reach);
  return order;
}

void rename(Expression& root, const Renaming& renaming) {
  for_each_expression(root, [&](Expression& expression) {
    if (auto* reference = expression.as<Reference>()) substitute(reference->variable, renaming);
  });
}

void rename(Block& block, const Renaming& renaming) {
  for_each_statement(block, [&](Statement& statement) {
    if (auto* declaration = statement.as<Declare>()) substitute(declaration->variable, renaming);
  });
  for_each_root(block, [&](Expression& root) { rename(root, renaming); });
}

Function& clone(Program& program, const Function& function) {
  Function& copy = program.add_function(function);
  Renaming renaming;
  for_each_variable(copy, [&](Variable*& variable) {
    Variable*& renewed = renaming[variable];
    variable = renewed = program.add_variable(*variable);
  });
  rename(copy.body, renaming);
  return copy;
}

}  // namespace koine::compiler::ir
