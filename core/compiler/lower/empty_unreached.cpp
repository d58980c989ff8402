#include "compiler/lower/empty_unreached.hpp"

#include <unordered_set>

#include "compiler/ir/walk.hpp"

namespace koine::compiler {

void empty_unreached(ir::Program& program) {
  const std::vector<ir::Function*> functions = ir::reachable(program);
  const std::unordered_set<const ir::Function*> reached{functions.begin(), functions.end()};
  for (ir::Function& function : program.functions) {
    if (function.origin == ir::Origin::user && !reached.contains(&function)) function.body.clear();
  }
}

}  // namespace koine::compiler
