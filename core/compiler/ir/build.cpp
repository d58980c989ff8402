#include "compiler/ir/build.hpp"

#include "compiler/ir/query.hpp"

namespace koine::compiler::ir {
namespace {

/// `bits` cut to the width of an integer type, and extended again by its sign.
std::uint64_t wrapped(const Type* type, std::uint64_t bits) {
  if (type->is(Scalar::boolean)) return bits != 0 ? 1 : 0;
  const unsigned unused = 64 - type->lane_bits();
  if (!type->is_signed()) return bits << unused >> unused;
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << unused) >> unused);
}

template <class Number>
Expression rounded(const Type* type, Number value) {
  return node(Real{type->is(Scalar::f32) ? static_cast<float>(value) : static_cast<double>(value)},
              type);
}

std::optional<Expression> converted_constant(const Type* type, const Expression& value) {
  if (!type->is_scalar() || type->is_half() || value.type->is_half()) return std::nullopt;
  if (const auto* real = value.as<Real>(); real != nullptr && type->is_floating()) {
    return rounded(type, real->value);
  }
  const auto* integer = value.as<Integer>();
  if (integer == nullptr) return std::nullopt;
  if (type->is_integer()) return node(Integer{wrapped(type, integer->bits)}, type);
  if (value.type->is_signed()) return rounded(type, static_cast<std::int64_t>(integer->bits));
  return rounded(type, integer->bits);
}

Expression promoted(Types& types, Expression value, bool keep_unsigned) {
  const Type* type = value.type;
  if (!type->is_scalar() || !type->is_integer() || type->lane_bits() >= 32) return value;
  const bool is_unsigned = keep_unsigned && !type->is_signed();
  return convert(types.scalar(is_unsigned ? Scalar::u32 : Scalar::i32), std::move(value));
}

}  // namespace

Expression constant(const Type* type, std::int64_t value) {
  constexpr std::uint64_t half_one = 0x3c00;
  if (type->is_vector()) return node(Splat{}, type, constant(type->element, value));
  if (type->is_half()) return node(Integer{value == 0 ? 0 : half_one}, type);
  if (type->is_floating()) return rounded(type, value);
  return node(Integer{wrapped(type, static_cast<std::uint64_t>(value))}, type);
}

Expression zero(const Type* type) {
  return type->is_scalar() ? constant(type, 0) : node(Zero{}, type);
}

Expression nothing(Types& types, const Type* type) {
  return type->is_void() ? convert(type, zero(types.scalar(Scalar::u64))) : zero(type);
}

Expression place_of(Variable* variable) { return node(Reference{variable}, variable->type); }

Expression value_of(Variable* variable) { return load(place_of(variable)); }

Expression load(Expression place) {
  const Type* type = place.type;
  return node(Load{}, type, std::move(place));
}

Expression as_value(Expression operand) {
  return is_place(operand) ? load(std::move(operand)) : std::move(operand);
}

Expression dereference(Expression pointer) {
  const Type* type = pointer.type->element;
  return node(Dereference{}, type, std::move(pointer));
}

Expression index(Expression pointer, Expression position) {
  const Type* type = pointer.type->element;
  return node(Index{}, type, std::move(pointer), std::move(position));
}

Expression member(Expression record, std::uint32_t field) {
  const Type* type = record.type->record->fields[field].type;
  return node(Member{field}, type, std::move(record));
}

Expression swizzle(Types& types, Expression vector, std::span<const std::uint8_t> lanes) {
  Swizzle merged;
  const auto* inner = vector.as<Swizzle>();
  for (const std::uint8_t lane : lanes) {
    // The padding of a swizzled 3-vector is undefined, so its neighbour will do.
    merged.chosen.at(merged.count++) =
        inner != nullptr ? inner->chosen.at(std::min<std::size_t>(lane, inner->count - 1U)) : lane;
  }
  const Type* type = types.number(vector.type->scalar, merged.count);
  return node(merged, type, inner != nullptr ? vector.take(0) : std::move(vector));
}

Expression lane_of(Types& types, Expression number, unsigned lane) {
  if (!number.type->is_vector()) return as_value(std::move(number));
  const std::array chosen{static_cast<std::uint8_t>(lane)};
  return as_value(swizzle(types, number.is<Load>() ? number.take(0) : std::move(number), chosen));
}

Expression address_of(Types& types, Expression place) {
  if (place.is<Dereference>()) return place.take(0);
  const Type* type = types.pointer(place.type, qualifiers_of(place));
  return node(AddressOf{}, type, std::move(place));
}

Expression decay(Types& types, Expression array) {
  const Type* type = types.pointer(array.type->element, qualifiers_of(array));
  return node(Decay{}, type, std::move(array));
}

Expression assign(Expression place, Expression value) {
  const Type* type = place.type;
  return node(Assign{}, type, std::move(place), std::move(value));
}

Expression convert(const Type* type, Expression value) {
  if (value.type == type) return value;
  if (value.is<Zero>() && !type->is_void()) return zero(type);
  if (type->is_vector() && !value.type->is_vector()) {
    return node(Splat{}, type, convert(type->element, std::move(value)));
  }
  if (type->is_vector() && value.is<Splat>()) return convert(type, value.take(0));
  if (auto folded = converted_constant(type, value)) return std::move(*folded);
  // A generic pointer in between adds nothing, and would hide where the pointer came from.
  if (type->is_generic_pointer() && value.type->is_generic_pointer() && value.is<Convert>() &&
      value[0].type->is_pointer()) {
    return convert(type, value.take(0));
  }
  return node(Convert{}, type, std::move(value));
}

Expression reinterpret(const Type* type, Expression value) {
  if (value.type == type) return value;
  return node(Reinterpret{}, type, std::move(value));
}

Expression arithmetic(Types& types, BinaryOp op, Expression left, Expression right) {
  const Type* type = left.type;
  // Unsigned operands stay so: 65535 * 65535 would overflow an int.
  left = promoted(types, std::move(left), true);
  const Type* computed_in = left.type;
  return convert(type, node(Binary{op}, computed_in, std::move(left),
                            promoted(types, std::move(right), true)));
}

Expression compare(Types& types, BinaryOp op, Expression left, Expression right) {
  const Type* operand = left.type;
  const Type* type = operand->is_vector()
                         ? types.with_lanes_of(operand, integer_scalar(operand->lane_bits(), true))
                         : types.scalar(Scalar::i32);
  return node(Binary{op}, type, promoted(types, std::move(left), false),
              promoted(types, std::move(right), false));
}

Expression conditional(Expression condition, Expression then, Expression otherwise) {
  const Type* type = then.type;
  return node(Conditional{}, type, std::move(condition), std::move(then), std::move(otherwise));
}

Expression after(std::vector<Expression> steps, Expression value) {
  if (steps.empty()) return value;
  const Type* type = value.type;
  steps.push_back(std::move(value));
  return {Sequence{}, type, std::move(steps)};
}

Expression call(Function* callee, std::vector<Expression> operands) {
  return {Call{callee}, callee->result, std::move(operands)};
}

Expression builtin(std::string name, const Type* result, std::vector<Expression> operands) {
  return {Builtin{std::move(name)}, result, std::move(operands)};
}

Expression native_call(std::string_view name, const Type* result,
                       std::vector<Expression> operands) {
  std::string spelling = std::string{name} + "(";
  for (std::size_t i = 0; i < operands.size(); ++i) {
    spelling += (i == 0 ? "$" : ", $") + std::to_string(i);
  }
  return {Intrinsic{spelling + ")"}, result, std::move(operands)};
}

std::vector<const Type*> types_of(const std::vector<Expression>& operands) {
  std::vector<const Type*> types;
  types.reserve(operands.size());
  for (const Expression& operand : operands) types.push_back(operand.type);
  return types;
}

std::vector<Expression> values_of(const std::vector<Variable*>& variables) {
  std::vector<Expression> values;
  values.reserve(variables.size());
  for (Variable* variable : variables) values.push_back(value_of(variable));
  return values;
}

Statement evaluate(Expression value, Location where) { return {Evaluate{std::move(value)}, where}; }

Statement declare(Variable* variable, Expression value, Location where) {
  return {Declare{variable, std::move(value)}, where};
}

Statement return_value(Expression value) {
  if (value.type->is_void()) return evaluate(std::move(value));
  return {Return{std::move(value)}};
}

Statement count_up(Types& types, Variable* counter, std::uint64_t count, Block body) {
  const Type* type = counter->type;
  Loop loop{.body = std::move(body)};
  loop.start.push_back(declare(counter, zero(type)));
  loop.condition = compare(types, BinaryOp::less, value_of(counter),
                           constant(type, static_cast<std::int64_t>(count)));
  loop.step = node(Update{.form = Update::Form::prefix, .computed_in = type}, type,
                   place_of(counter), constant(type, 1));
  return {std::move(loop)};
}

Expression boxed(Program& program, Expression array) {
  const Type* box = program.box_for(array.type);
  return node(Aggregate{}, box, std::move(array));
}

Expression reusable(Program& program, Function& function, Expression value,
                    std::vector<Expression>& steps) {
  if (is_trivial(value)) return value;
  return saved(program, function, std::move(value), steps);
}

Expression saved(Program& program, Function& function, Expression value,
                 std::vector<Expression>& steps) {
  Variable* temporary = program.add_temporary(function, "value", value.type);
  steps.push_back(assign(place_of(temporary), std::move(value)));
  return value_of(temporary);
}

Expression only_if(Program& program, Function& function, Expression condition, Expression value,
                   Expression instead, std::vector<Expression>& steps) {
  value = conditional(std::move(condition), std::move(value), std::move(instead));
  const bool is_promoted = value.type->is_scalar() && value.type->lane_bits() < 32;
  return is_promoted ? reusable(program, function, std::move(value), steps) : value;
}

void pin(Program& program, Function& function, Expression& place, std::vector<Expression>& steps) {
  Expression& whole = whole_object(place);
  if (whole.is<Reference>()) return;
  whole =
      dereference(reusable(program, function, address_of(program.types, std::move(whole)), steps));
}

}  // namespace koine::compiler::ir
