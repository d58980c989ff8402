#include "compiler/passes/mark_synchronizing.hpp"

#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {

void mark_synchronizing(ir::Program& program) {
  for (ir::Function* function : ir::reachable(program)) {
    ir::for_each_expression(function->body, [&](ir::Expression& node) {
      function->synchronizes |= ir::joins_others(node);
    });
  }
}

}  // namespace koine::compiler
