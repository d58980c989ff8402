#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// All that the entry points reach, each list in an order in which it can be defined.
struct Inventory {
  explicit Inventory(const ir::Program& program);

  /// Koine's own first, then the user's, then the entry points.
  std::vector<ir::Function*> functions;
  std::vector<ir::Variable*> statics;
  std::vector<const ir::Type*> vectors;
  std::vector<const ir::Record*> records;
  std::set<std::string> user_names;
  /// Names of the target's own that intrinsic expressions use, and that verbatim bodies use.
  std::set<std::string> names_in_expressions;
  std::set<std::string> names_in_bodies;
};

}  // namespace koine::compiler
