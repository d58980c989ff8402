#include "compiler/ir/query.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "compiler/ir/walk.hpp"

namespace koine::compiler::ir {
namespace {

bool is_part(const Expression& expression) {
  return expression.is<Member>() || expression.is<Swizzle>();
}

bool is_call(const Expression& expression) {
  return expression.is<Call>() || expression.is<Builtin>() || expression.is<Intrinsic>();
}

bool is_store(const Expression& expression) {
  return expression.is<Assign>() || expression.is<Update>();
}

bool write_bytes(const Expression& value, char* into) {
  const auto write = [&](auto number) {
    std::memcpy(into, &number, value.type->size());
    return true;
  };
  if (value.is<Zero>()) return true;
  if (const auto* integer = value.as<Integer>()) return write(integer->bits);
  if (const auto* real = value.as<Real>())
    return value.type->is(Scalar::f32) ? write(static_cast<float>(real->value))
                                       : write(real->value);

  const auto* aggregate = value.as<Aggregate>();
  if (aggregate == nullptr && !value.is<Construct>() && !value.is<Splat>()) return false;
  const std::size_t count = value.is<Splat>() ? value.type->lanes() : value.operands.size();
  std::uint64_t offset = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Expression& part = value[value.is<Splat>() ? 0 : i];
    if (value.type->is_record())
      offset = value.type->record->fields[aggregate->union_field + i].offset;
    if (!write_bytes(part, into + offset)) return false;
    offset +=
        aggregate != nullptr ? part.type->size() : part.type->lanes() * part.type->lane()->size();
  }
  return true;
}

}  // namespace

const Expression& whole_object(const Expression& place) {
  const Expression* whole = &place;
  while (is_part(*whole)) whole = &(*whole)[0];
  return *whole;
}

Expression& whole_object(Expression& place) {
  return is_part(place) ? whole_object(place[0]) : place;
}

bool is_place(const Expression& expression) {
  const Expression& whole = whole_object(expression);
  return whole.is<Reference>() || whole.is<Dereference>() || whole.is<Index>() ||
         whole.is<Temporary>();
}

Qualifiers qualifiers_of(const Expression& place) {
  if (const auto* reference = place.as<Reference>()) return reference->variable->qualifiers;
  if (place.is<Dereference>() || place.is<Index>()) return place[0].type->pointee;
  if (!is_part(place)) return {};
  Qualifiers qualifiers = qualifiers_of(place[0]);
  if (const auto* part = place.as<Member>()) {
    qualifiers.is_volatile |= place[0].type->record->fields[part->field].is_volatile;
  }
  return qualifiers;
}

std::uint64_t alignment_of(const Expression& place) {
  const std::uint64_t natural = place.type->alignment();
  if (place.is<Index>() && place[0].is<Decay>())
    return std::min(natural, alignment_of(place[0][0]));
  if (!is_part(place)) return natural;
  const auto* part = place.as<Member>();
  const std::uint64_t offset =
      part != nullptr ? place[0].type->record->fields[part->field].offset : 0;
  return std::gcd(std::min(natural, alignment_of(place[0])), offset);
}

bool is_access(const Expression& node) { return node.is<Load>() || is_store(node); }

Variable* variable_of(const Expression& expression) {
  const auto* reference = (expression.is<Load>() ? expression[0] : expression).as<Reference>();
  return reference != nullptr ? reference->variable : nullptr;
}

Variable* enclosing_variable(const Expression& place) {
  const Expression& whole = whole_object(place);
  if (whole.is<Index>() && whole[0].is<Decay>()) return enclosing_variable(whole[0][0]);
  return variable_of(whole);
}

bool is_literal(const Expression& expression) {
  if (expression.is<Splat>()) return is_literal(expression[0]);
  return expression.is<Integer>() || expression.is<Real>() || expression.is<Zero>();
}

bool is_trivial(const Expression& value) {
  return is_literal(value) || (value.is<Load>() && whole_object(value[0]).is<Reference>() &&
                               !qualifiers_of(value[0]).is_volatile);
}

bool is_repeatable(const Expression& expression) {
  return !any_node(expression, [](const Expression& node) {
    return is_store(node) || is_call(node) || node.is<Temporary>() ||
           (node.is<Load>() && qualifiers_of(node[0]).is_volatile);
  });
}

bool may_write(const Expression& expression) {
  const auto could_write_through = [](const Expression& operand) {
    return operand.type->is_pointer() && !operand.type->pointee.is_const;
  };
  return any_node(expression, [&](const Expression& node) {
    return is_store(node) || node.is<Call>() ||
           (is_call(node) && std::ranges::any_of(node.operands, could_write_through));
  });
}

bool is_report(const Expression& node) {
  return node.is<Call>() && node.as<Call>()->callee->is_cold;
}

std::optional<std::string> bytes_of(const Expression& value) {
  std::string bytes(value.type->size(), '\0');
  if (!write_bytes(value, bytes.data())) return std::nullopt;
  return bytes;
}

std::optional<std::string> text_of(const Variable& variable) {
  if (variable.qualifiers.space != Space::constant || !variable.initializer ||
      !variable.type->is_array() || variable.type->element->size() != 1) {
    return std::nullopt;
  }
  std::string text;
  for (const Expression& element : variable.initializer->operands) {
    const auto* character = element.as<Integer>();
    if (character == nullptr) return std::nullopt;
    if (character->bits == 0) break;
    text += static_cast<char>(character->bits);
  }
  return text;
}

}  // namespace koine::compiler::ir
