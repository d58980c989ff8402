#include "compiler/lower/guard_divisions.hpp"

#include <algorithm>

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/expand_updates.hpp"
#include "compiler/lower/lanewise.hpp"

namespace koine::compiler {
namespace {

bool is_safe_divisor(const ir::Expression& divisor) {
  if (divisor.is<ir::Splat>() || divisor.is<ir::Construct>())
    return std::ranges::all_of(divisor.operands, is_safe_divisor);
  const auto* literal = divisor.as<ir::Integer>();
  return literal != nullptr && literal->bits != 0 && literal->bits != UINT64_MAX;
}

bool may_fail(ir::BinaryOp op, const ir::Expression& divisor) {
  return (op == ir::BinaryOp::divide || op == ir::BinaryOp::remainder) &&
         divisor.type->is_integer() && !is_safe_divisor(divisor);
}

}  // namespace

void guard_divisions(ir::Program& program, ir::Function& function) {
  expand_updates(program, function, [](const ir::Expression& update) {
    return may_fail(update.as<ir::Update>()->op, update[1]);
  });
  ir::for_each_expression(function.body, [](ir::Expression& node) {
    const auto* binary = node.as<ir::Binary>();
    if (binary != nullptr && may_fail(binary->op, node[1]))
      node.kind = ir::Builtin{"koine_" + name_of(binary->op)};
  });
}

}  // namespace koine::compiler
