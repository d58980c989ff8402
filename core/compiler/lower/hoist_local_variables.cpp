#include "compiler/lower/hoist_local_variables.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

bool is_local(const ir::Variable* variable) {
  return variable->qualifiers.space == ir::Space::local;
}

ir::Variable* pointer_to(ir::Program& program, ir::Variable* variable) {
  const ir::Type* pointee = variable->type->is_array() ? variable->type->element : variable->type;
  ir::Variable* pointer = program.ambient(ir::LocalStorage{variable}, variable->name,
                                          program.types.pointer(pointee, variable->qualifiers));
  pointer->origin = variable->origin;
  return pointer;
}

/// Top down, so that `tile[i]` keeps its form.
void replace_locals(ir::Program& program, ir::Expression& expression) {
  const bool decays = expression.is<ir::Decay>();
  const auto* reference = (decays ? expression[0] : expression).as<ir::Reference>();
  if (reference == nullptr || !is_local(reference->variable)) {
    for (ir::Expression& operand : expression.operands) replace_locals(program, operand);
    return;
  }
  ir::Variable* variable = reference->variable;
  ir::Expression pointer = ir::value_of(pointer_to(program, variable));
  const ir::Type* to_whole = program.types.pointer(variable->type, variable->qualifiers);
  expression.become(decays ? ir::convert(expression.type, std::move(pointer))
                           : ir::dereference(ir::convert(to_whole, std::move(pointer))));
}

}  // namespace

void hoist_local_variables(ir::Program& program) {
  // In C++, a lambda may have some too, and so may an instance of a kernel that is only called.
  for (ir::Function* function : ir::reachable(program)) {
    std::erase_if(function->body, [](const ir::Statement& statement) {
      const auto* declaration = statement.as<ir::Declare>();
      return declaration != nullptr && is_local(declaration->variable);
    });
    ir::for_each_root(function->body, [&](ir::Expression& root) { replace_locals(program, root); });
  }
}

}  // namespace koine::compiler
