#include "compiler/lower/widen_private_pointers.hpp"

#include <algorithm>

#include "compiler/ir/move_pointers.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

bool is_private_pointer(const ir::Type& type) {
  return type.is_pointer() && type.pointee.space == ir::Space::private_;
}

bool holds_private_pointer(const ir::Type* type) { return type->holds(is_private_pointer); }

bool casts_to_private_pointer(const ir::Type* from, const ir::Type* to) {
  if (!to->is_pointer()) return false;
  if (is_private_pointer(*to) && !is_private_pointer(*from)) return true;
  return holds_private_pointer(to->element) && to->element != from->element;
}

bool gives_foreign_pointer(const ir::Expression& node) {
  if (node.is<ir::Convert>()) return casts_to_private_pointer(node[0].type, node.type);
  if (!holds_private_pointer(node.type)) return false;
  if (node.is<ir::Member>()) return node[0].type->record->is_union;
  return node.is<ir::Reinterpret>() ||
         (ir::is_access(node) && ir::qualifiers_of(node[0]).space != ir::Space::private_);
}

}  // namespace

void widen_private_pointers(ir::Program& program) {
  const std::vector<ir::Function*> functions = ir::reachable(program);
  bool is_needed = std::ranges::any_of(program.kernels, [](const ir::Function* kernel) {
    return kernel->role == ir::Function::Role::kernel &&
           std::ranges::any_of(kernel->parameters, holds_private_pointer, &ir::Variable::type);
  });
  for (ir::Function* function : functions) {
    if (function->origin != ir::Origin::user) continue;
    ir::for_each_expression(
        function->body, [&](ir::Expression& node) { is_needed |= gives_foreign_pointer(node); });
  }
  if (is_needed) ir::move_pointers(program, functions, ir::Space::private_, ir::Space::generic);
}

}  // namespace koine::compiler
