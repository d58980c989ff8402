#include "compiler/lower/lower_temporaries.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {

void lower_temporaries(ir::Program& program, ir::Function& function) {
  ir::for_each_expression(function.body, [&](ir::Expression& expression) {
    if (!expression.is<ir::Temporary>()) return;
    const bool is_array = expression.type->is_array();
    ir::Expression value = is_array ? ir::boxed(program, expression.take(0)) : expression.take(0);
    const ir::Expression storage =
        ir::place_of(program.add_temporary(function, "object", value.type));
    ir::Expression object = ir::dereference(ir::after(
        ir::list(ir::assign(storage, std::move(value))), ir::address_of(program.types, storage)));
    expression.become(is_array ? ir::member(std::move(object), 0) : std::move(object));
  });
}

}  // namespace koine::compiler
