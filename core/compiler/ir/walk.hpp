#pragma once

#include <functional>

#include "compiler/ir/program.hpp"
#include "support/overloaded.hpp"

namespace koine::compiler::ir {

using ExpressionVisitor = std::function<void(Expression&)>;
using BlockVisitor = std::function<void(Block&)>;

/// The expressions and blocks that a statement holds directly.
void for_each_child(Statement& statement, const ExpressionVisitor& on_expression,
                    const BlockVisitor& on_block);

/// `block` and every block within it, inner ones first.
void for_each_block(Block& block, const BlockVisitor& visit);
void for_each_statement(Block& block, const std::function<void(Statement&)>& visit);
/// Every expression that is no operand of another.
void for_each_root(Block& block, const ExpressionVisitor& visit);

/// Every node, operands first. The visitor may replace a node; the replacement is not visited.
void for_each_expression(Expression& root, const ExpressionVisitor& visit);
void for_each_expression(Block& block, const ExpressionVisitor& visit);
void for_each_expression(Statement& statement, const ExpressionVisitor& visit);

/// The parameters, temporaries and declared variables. The visitor may substitute another.
void for_each_variable(Function& function, const std::function<void(Variable*&)>& visit);

bool any_node(const Expression& root, const std::function<bool(const Expression&)>& test);

/// The roots and all that they call, each once, callees first; but not by way of one to `skip`.
std::vector<Function*> reachable_from(const std::vector<Function*>& roots,
                                      const std::function<bool(const Function&)>& skip = {});
/// Those of the kernels and entry points.
std::vector<Function*> reachable(const Program& program);
/// The static variables that the functions use, each after those that its initialiser names.
std::vector<Variable*> static_variables(const std::vector<Function*>& functions);

/// Substitutes variables for others, in declarations and references.
using Renaming = std::map<const Variable*, Variable*>;
void rename(Expression& root, const Renaming& renaming);
void rename(Block& block, const Renaming& renaming);
/// A copy of `function` with variables of its own.
Function& clone(Program& program, const Function& function);

}  // namespace koine::compiler::ir
