#include "compiler/lower/saturate_casts.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/expand_updates.hpp"

namespace koine::compiler {
namespace {

bool can_overflow(const ir::Type* from, const ir::Type* to) {
  return from->is_floating() && to->is_integer() && !to->is(Scalar::boolean);
}

}  // namespace

void saturate_casts(ir::Program& program, ir::Function& function) {
  expand_updates(program, function, [](const ir::Expression& update) {
    return can_overflow(update.as<ir::Update>()->computed_in, update.type);
  });
  ir::for_each_expression(function.body, [](ir::Expression& node) {
    if (node.is<ir::Convert>() && can_overflow(node[0].type, node.type))
      node.kind = ir::Builtin{"convert_" + ir::type_name(node.type)};
  });
}

}  // namespace koine::compiler
