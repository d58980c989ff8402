#include "compiler/lower/number_pointers_alike.hpp"

#include <algorithm>

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

/// The pointer's type, in a cast between a pointer and an integer.
const ir::Type* numbered_pointer(const ir::Expression& node) {
  if (!node.is<ir::Convert>() || node.type->is(Scalar::boolean)) return nullptr;
  if (node.type->is_integer() && node[0].type->is_pointer()) return node[0].type;
  return node.type->is_pointer() && node[0].type->is_integer() ? node.type : nullptr;
}

}  // namespace

void number_pointers_alike(ir::Program& program) {
  std::vector<ir::Expression*> casts;
  for (ir::Function* function : ir::reachable(program)) {
    if (function->origin != ir::Origin::user) continue;
    ir::for_each_expression(function->body, [&](ir::Expression& node) {
      if (numbered_pointer(node) != nullptr) casts.push_back(&node);
    });
  }
  const auto is_generic = [](const ir::Expression* cast) {
    return numbered_pointer(*cast)->is_generic_pointer();
  };
  if (std::ranges::none_of(casts, is_generic)) return;
  // Inner casts come first, so none moves before it has been rewritten.
  for (ir::Expression* cast : casts) {
    const ir::Type* pointer = numbered_pointer(*cast);
    if (pointer->pointee.space == ir::Space::private_ || pointer->pointee.space == ir::Space::local)
      (*cast)[0] = ir::convert(program.types.moved_to(pointer, ir::Space::generic), cast->take(0));
  }
}

}  // namespace koine::compiler
