#include "compiler/lower/supply_missing_values.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

bool surely_returns(const ir::Block& block) {
  if (block.empty()) return false;
  if (const auto* scope = block.back().as<ir::Block>()) return surely_returns(*scope);
  if (const auto* branch = block.back().as<ir::If>())
    return surely_returns(branch->then) && surely_returns(branch->otherwise);
  return block.back().is<ir::Return>();
}

}  // namespace

void supply_missing_values(ir::Program& /*program*/, ir::Function& function) {
  if (!function.result->is_void() && !surely_returns(function.body))
    function.body.push_back(ir::return_value(ir::zero(function.result)));
  ir::for_each_statement(function.body, [](ir::Statement& statement) {
    auto* declared = statement.as<ir::Declare>();
    if (declared == nullptr || declared->value) return;
    const ir::Variable& variable = *declared->variable;
    if (variable.type->is_vector() && variable.qualifiers.space == ir::Space::private_)
      declared->value = ir::zero(variable.type);
  });
}

}  // namespace koine::compiler
