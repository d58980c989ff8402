#pragma once

#include <cstddef>
#include <unordered_set>

#include "compiler/ir/walk.hpp"

namespace koine::compiler {

using VariableSet = std::unordered_set<const ir::Variable*>;

/// The variables that it declares, or assigns to by name, in whole or in part.
VariableSet variables_set_by(ir::Statement& statement);
VariableSet variables_set_by(ir::Expression& root);

/// The ways in which control can leave a statement, other than by its end.
struct Exits {
  bool breaks = false;
  bool continues = false;
  bool returns = false;  ///< Or goes to a label.

  bool any() const { return breaks || continues || returns; }
};

Exits exits_of(ir::Statement& statement);
Exits exits_of(ir::Block& block);

/// The number of its expressions' nodes, as a measure of the time to compile it.
std::size_t node_count(ir::Block& block);

/// A statement of that kind at any depth; null if there is none.
template <class Kind>
const ir::Statement* find_statement(ir::Block& block) {
  const ir::Statement* found = nullptr;
  ir::for_each_statement(block, [&](ir::Statement& statement) {
    if (found == nullptr && statement.is<Kind>()) found = &statement;
  });
  return found;
}

}  // namespace koine::compiler
