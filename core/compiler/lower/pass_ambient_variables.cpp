#include "compiler/lower/pass_ambient_variables.hpp"

#include <unordered_set>

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {

void pass_ambient_variables(ir::Program& program) {
  for (ir::Function* function : ir::reachable(program)) {
    std::unordered_set<const ir::Variable*> received;
    const auto receive = [&](ir::Variable* variable) {
      if (variable->ambient && received.insert(variable).second)
        function->parameters.push_back(variable);
    };
    ir::for_each_expression(function->body, [&](ir::Expression& expression) {
      if (const auto* reference = expression.as<ir::Reference>()) receive(reference->variable);
      const auto* call = expression.as<ir::Call>();
      if (call == nullptr) return;
      function->synchronizes |= call->callee->synchronizes;
      for (ir::Variable* ambient :
           std::span{call->callee->parameters}.subspan(expression.operands.size())) {
        receive(ambient);
        expression.operands.push_back(ir::value_of(ambient));
      }
    });
  }
}

}  // namespace koine::compiler
