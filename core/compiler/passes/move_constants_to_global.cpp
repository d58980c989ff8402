#include "compiler/passes/move_constants_to_global.hpp"

#include <algorithm>

#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

bool has_constant_argument(const ir::Function* kernel) {
  return std::ranges::any_of(kernel->parameters, [](const ir::Variable* parameter) {
    return parameter->type->is_pointer() && parameter->type->pointee.space == ir::Space::constant;
  });
}

class ConstantMover {
 public:
  explicit ConstantMover(ir::Types& types) : types_{types} {}

  void move_escaping_tables(ir::Expression& expression, bool is_indexed = false) {
    if (expression.is<ir::AddressOf>() || (expression.is<ir::Decay>() && !is_indexed)) {
      ir::Variable* table = ir::enclosing_variable(expression[0]);
      if (table != nullptr && table->qualifiers.space == ir::Space::constant) {
        table->qualifiers.space = ir::Space::global;
      }
    }
    // `&table[i]` is caught above, so an index's own base is only indexed.
    for (ir::Expression& operand : expression.operands)
      move_escaping_tables(operand, expression.is<ir::Index>());
  }

  void retype(ir::Expression& root) {
    ir::for_each_expression(root, [&](ir::Expression& expression) {
      expression.type = moved(expression.type);
      if (auto* update = expression.as<ir::Update>())
        update->computed_in = moved(update->computed_in);
      if (expression.is<ir::Decay>()) {
        expression.type = types_.moved_to(expression.type, ir::qualifiers_of(expression[0]).space);
      }
    });
  }

  const ir::Type* moved(const ir::Type* type) {
    if (type->is_array()) return types_.array(moved(type->element), type->count);
    if (!type->is_pointer()) return type;
    ir::Qualifiers pointee = type->pointee;
    if (pointee.space == ir::Space::constant) pointee.space = ir::Space::global;
    return types_.pointer(moved(type->element), pointee);
  }

 private:
  ir::Types& types_;
};

bool holds_an_address(const ir::Variable* table) {
  return ir::any_node(*table->initializer,
                      [](const ir::Expression& node) { return node.is<ir::Reference>(); });
}

/// The largest tables, without which the rest fit beside the driver's own constants.
std::vector<ir::Variable*> overflowing_tables(std::vector<ir::Variable*> statics) {
  std::uint64_t room = 56 << 10;
  std::ranges::stable_sort(statics, {},
                           [](const ir::Variable* table) { return table->type->size(); });
  std::erase_if(statics, [&](const ir::Variable* table) {
    if (table->qualifiers.space != ir::Space::constant) return true;
    const bool fits = table->type->size() <= room;
    if (fits) room -= table->type->size();
    return fits;
  });
  return statics;
}

}  // namespace

void move_constants_to_global(ir::Program& program) {
  const std::vector<ir::Function*> functions = ir::reachable(program);
  const std::vector<ir::Variable*> statics = ir::static_variables(functions);
  const std::vector<ir::Variable*> overflowing = overflowing_tables(statics);
  if (overflowing.empty() && std::ranges::none_of(program.kernels, has_constant_argument)) return;
  for (ir::Variable* table : overflowing) table->qualifiers.space = ir::Space::global;
  const auto for_each_root = [&](const ir::ExpressionVisitor& visit) {
    for (ir::Variable* variable : statics) visit(*variable->initializer);
    for (ir::Function* function : functions) ir::for_each_root(function->body, visit);
  };

  ConstantMover mover{program.types};
  for_each_root([&](ir::Expression& root) { mover.move_escaping_tables(root); });
  for (ir::Variable* variable : statics) {
    if (holds_an_address(variable)) variable->qualifiers.space = ir::Space::global;
    variable->type = mover.moved(variable->type);
  }
  for (ir::Record& record : program.records) {
    for (ir::Field& field : record.fields) field.type = mover.moved(field.type);
  }
  for (ir::Function* function : functions) {
    function->result = mover.moved(function->result);
    ir::for_each_variable(*function, [&](ir::Variable* variable) {
      const ir::Type* type = mover.moved(variable->type);
      // Nothing could write what the kernel's `constant` pointer saw.
      variable->is_restrict |= type != variable->type && variable->declared_as.has_value();
      variable->type = type;
    });
  }
  for_each_root([&](ir::Expression& root) { mover.retype(root); });
}

}  // namespace koine::compiler
