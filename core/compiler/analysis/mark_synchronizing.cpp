#include "compiler/analysis/mark_synchronizing.hpp"

#include "compiler/analysis/builtin_facts.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {

void mark_synchronizing(ir::Program& program) {
  for (ir::Function* function : ir::reachable(program)) {
    ir::for_each_expression(function->body, [&](ir::Expression& node) {
      function->synchronizes |= joins_others(node);
    });
  }
}

}  // namespace koine::compiler
