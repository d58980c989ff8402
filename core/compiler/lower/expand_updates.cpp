#include "compiler/lower/expand_updates.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

class UpdateExpansion {
 public:
  UpdateExpansion(ir::Program& program, ir::Function& function)
      : program_{program}, function_{function} {}

  ir::Expression expanded(ir::Expression& update) && {
    const ir::Update operation = *update.as<ir::Update>();
    ir::Expression place = update.take(0);
    ir::Expression operand = update.take(1);
    // The operand may change the object, which is read only afterwards.
    if (ir::may_write(operand)) save(operand);
    if (!ir::is_repeatable(place)) ir::pin(program_, function_, place, steps_);

    ir::Expression old = ir::load(place);
    const bool yields_old = operation.form == ir::Update::Form::postfix;
    if (yields_old) {
      ir::Variable* saved = program_.add_temporary(function_, "old", old.type);
      steps_.push_back(ir::assign(ir::place_of(saved), std::move(old)));
      old = ir::value_of(saved);
    }
    ir::Expression result =
        ir::node(ir::Binary{operation.op, operation.may_fuse}, operation.computed_in,
                 ir::convert(operation.computed_in, old), std::move(operand));
    ir::Expression store =
        ir::assign(std::move(place), ir::convert(update.type, std::move(result)));
    if (!yields_old) return ir::after(std::move(steps_), std::move(store));
    steps_.push_back(std::move(store));
    return ir::after(std::move(steps_), std::move(old));
  }

 private:
  /// A product stays one, so that it can still be fused.
  void save(ir::Expression& operand) {
    const auto* binary = operand.as<ir::Binary>();
    const auto* unary = operand.as<ir::Unary>();
    if ((binary != nullptr && binary->op == ir::BinaryOp::multiply) ||
        (unary != nullptr && unary->op == ir::UnaryOp::negate)) {
      for (ir::Expression& factor : operand.operands) save(factor);
    } else {
      operand = ir::reusable(program_, function_, std::move(operand), steps_);
    }
  }

  ir::Program& program_;
  ir::Function& function_;
  std::vector<ir::Expression> steps_;
};

}  // namespace

void expand_updates(ir::Program& program, ir::Function& function,
                    const std::function<bool(const ir::Expression&)>& is_wanted) {
  ir::for_each_expression(function.body, [&](ir::Expression& expression) {
    if (!expression.is<ir::Update>() || !is_wanted(expression)) return;
    expression.become(UpdateExpansion{program, function}.expanded(expression));
  });
}

ir::Expression expanded_update(ir::Program& program, ir::Function& function,
                               ir::Expression update) {
  return UpdateExpansion{program, function}.expanded(update);
}

bool is_irregular_update(const ir::Expression& update) {
  const ir::Type* computed_in = update.as<ir::Update>()->computed_in;
  return update.type->is_half() || computed_in->is_half() || update.type->is(Scalar::boolean) ||
         (update.type->is_pointer() && update.type != computed_in);
}

}  // namespace koine::compiler
