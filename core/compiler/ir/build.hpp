#pragma once

// Makes well-typed nodes, folding only what is plainly constant.

#include <utility>
#include <vector>

#include "compiler/ir/program.hpp"

namespace koine::compiler::ir {

/// A vector of the operands; unlike a braced list, it moves them.
template <class... Operands>
std::vector<Expression> list(Operands&&... operands) {
  std::vector<Expression> all;
  all.reserve(sizeof...(operands));
  (all.push_back(std::forward<Operands>(operands)), ...);
  return all;
}

template <class... Operands>
Expression node(Expression::Kind kind, const Type* type, Operands&&... operands) {
  return {std::move(kind), type, list(std::forward<Operands>(operands)...)};
}

/// `value` as a scalar of any type, or in every lane of a vector. `half` takes only 0 and 1.
Expression constant(const Type* type, std::int64_t value);
Expression zero(const Type* type);
/// Zero, of `void` too.
Expression nothing(Types& types, const Type* type);

Expression place_of(Variable* variable);
Expression value_of(Variable* variable);
Expression load(Expression place);
/// `operand` if it is a value, else its `Load`.
Expression as_value(Expression operand);
Expression dereference(Expression pointer);
Expression index(Expression pointer, Expression position);
Expression member(Expression record, std::uint32_t field);
/// Of a place it is a place. Swizzles of swizzles are merged.
Expression swizzle(Types& types, Expression vector, std::span<const std::uint8_t> lanes);
/// One lane, as a value. A scalar has the same value in every lane.
Expression lane_of(Types& types, Expression number, unsigned lane);
Expression address_of(Types& types, Expression place);
Expression decay(Types& types, Expression array);
Expression assign(Expression place, Expression value);

/// Does nothing if the type is already right; a scalar converted to a vector fills it.
Expression convert(const Type* type, Expression value);
Expression reinterpret(const Type* type, Expression value);
/// Arithmetic that has the type of `left`; narrow scalars are computed in 32 bits.
Expression arithmetic(Types& types, BinaryOp op, Expression left, Expression right);
/// A comparison or logical operator, with the type that OpenCL C gives it.
Expression compare(Types& types, BinaryOp op, Expression left, Expression right);
Expression conditional(Expression condition, Expression then, Expression otherwise);
/// Evaluates `steps` in order, then `value`.
Expression after(std::vector<Expression> steps, Expression value);

Expression call(Function* callee, std::vector<Expression> operands);
Expression builtin(std::string name, const Type* result, std::vector<Expression> operands);
/// A call of the function of that name in the target's own language.
Expression native_call(std::string_view name, const Type* result, std::vector<Expression> operands);

std::vector<const Type*> types_of(const std::vector<Expression>& operands);
std::vector<Expression> values_of(const std::vector<Variable*>& variables);

Statement evaluate(Expression value, Location where = {});
Statement declare(Variable* variable, Expression value, Location where = {});
Statement return_value(Expression value);
/// `for (counter = 0; counter < count; ++counter) body`
Statement count_up(Types& types, Variable* counter, std::uint64_t count, Block body);

/// An array's initialiser as the only field of a struct, which unlike an array can be assigned.
Expression boxed(Program& program, Expression array);

/// A value that may be used many times: `value` itself if that is harmless, else a temporary whose
/// assignment is appended to `steps`.
Expression reusable(Program& program, Function& function, Expression value,
                    std::vector<Expression>& steps);

/// As `reusable`, but a variable's value is saved too, since the variable may change.
Expression saved(Program& program, Function& function, Expression value,
                 std::vector<Expression>& steps);

/// `condition ? value : instead` with the type of `value` even if C would promote it, and so choose
/// another overload of a built-in.
Expression only_if(Program& program, Function& function, Expression condition, Expression value,
                   Expression instead, std::vector<Expression>& steps);

/// Makes `place` stay the same object, whatever is evaluated later. It keeps the address of the
/// whole object: lanes have none, and a packed member's is unaligned.
void pin(Program& program, Function& function, Expression& place, std::vector<Expression>& steps);

}  // namespace koine::compiler::ir
