#include "compiler/passes/lower_reinterpretation.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

void define_reinterpretation(ir::Program& program, ir::Function& helper) {
  ir::Record* both = program.add_record({.name = "Bits", .is_union = true});
  both->append({.name = "from", .type = helper.parameters[0]->type});
  both->append({.name = "to", .type = helper.result});
  ir::Variable* bits = program.add_variable("bits", program.types.record(both));
  helper.body.push_back(
      ir::declare(bits, ir::node(ir::Aggregate{}, bits->type, ir::value_of(helper.parameters[0]))));
  helper.body.push_back(ir::return_value(ir::load(ir::member(ir::place_of(bits), 1))));
}

/// `half` is held in an integer by now.
bool is_held_as_integer(const ir::Type* type) {
  return type->is_scalar() && (type->is_integer() || type->is_half());
}

}  // namespace

void lower_reinterpretation(ir::Program& program, ir::Function& function, const Target& target) {
  ir::for_each_expression(function.body, [&](ir::Expression& expression) {
    if (!expression.is<ir::Reinterpret>()) return;
    const ir::Type* from = expression[0].type;
    const ir::Type* to = expression.type;
    if (is_held_as_integer(from) && is_held_as_integer(to)) {
      expression.kind = ir::Convert{};
    } else if (target.language == Target::Language::opencl_c &&
               !(from->is_number() && to->is_number())) {
      expression.kind = ir::Call{program.helper("reinterpret", to, {from}, [&](ir::Function& made) {
        define_reinterpretation(program, made);
      })};
    }
  });
}

}  // namespace koine::compiler
