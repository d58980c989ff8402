#include "compiler/analysis/statement_facts.hpp"

#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

void add_assigned(ir::Expression& root, VariableSet& set) {
  ir::for_each_expression(root, [&](ir::Expression& node) {
    if (!node.is<ir::Assign>() && !node.is<ir::Update>()) return;
    if (const ir::Variable* variable = ir::enclosing_variable(node[0])) set.insert(variable);
  });
}

void add_assigned(ir::Statement& statement, VariableSet& set) {
  if (const auto* declaration = statement.as<ir::Declare>()) set.insert(declaration->variable);
  ir::for_each_child(
      statement, [&](ir::Expression& root) { add_assigned(root, set); },
      [&](ir::Block& block) {
        for (ir::Statement& inner : block) add_assigned(inner, set);
      });
}

void add_exits(Exits& all, Exits more) {
  all.breaks |= more.breaks;
  all.continues |= more.continues;
  all.returns |= more.returns;
}

}  // namespace

VariableSet variables_set_by(ir::Statement& statement) {
  VariableSet set;
  add_assigned(statement, set);
  return set;
}

VariableSet variables_set_by(ir::Expression& root) {
  VariableSet set;
  add_assigned(root, set);
  return set;
}

Exits exits_of(ir::Statement& statement) {
  Exits exits{.breaks = statement.is<ir::Break>(),
              .continues = statement.is<ir::Continue>(),
              .returns = statement.is<ir::Return>() || statement.is<ir::Goto>()};
  ir::for_each_child(
      statement, [](ir::Expression&) {},
      [&](ir::Block& block) { add_exits(exits, exits_of(block)); });
  if (statement.is<ir::Loop>() || statement.is<ir::Switch>()) exits.breaks = false;
  if (statement.is<ir::Loop>()) exits.continues = false;
  return exits;
}

Exits exits_of(ir::Block& block) {
  Exits exits;
  for (ir::Statement& statement : block) add_exits(exits, exits_of(statement));
  return exits;
}

std::size_t node_count(ir::Block& block) {
  std::size_t count = 0;
  ir::for_each_expression(block, [&](ir::Expression&) { ++count; });
  return count;
}

}  // namespace koine::compiler
