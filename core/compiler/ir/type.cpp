#include "compiler/ir/type.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "support/formatted.hpp"

namespace koine::compiler::ir {
namespace {

struct ScalarFacts {
  std::string_view name;
  std::uint64_t size;
  bool is_signed;
};

const ScalarFacts& facts_of(Scalar scalar) {
  static constexpr std::array<ScalarFacts, 12> table{{
      {"bool", 1, false},
      {"char", 1, true},
      {"uchar", 1, false},
      {"short", 2, true},
      {"ushort", 2, false},
      {"int", 4, true},
      {"uint", 4, false},
      {"long", 8, true},
      {"ulong", 8, false},
      {"half", 2, true},
      {"float", 4, true},
      {"double", 8, true},
  }};
  return table.at(static_cast<std::size_t>(scalar));
}

constexpr std::uint64_t pointer_size = 8;

}  // namespace

bool Type::holds(const std::function<bool(const Type&)>& test) const {
  if (test(*this)) return true;
  if (is_array()) return element->holds(test);
  return is_record() && std::ranges::any_of(record->fields, [&](const Field& field) {
           return field.type->holds(test);
         });
}

bool Type::is_signed() const { return is_number() && facts_of(scalar).is_signed; }

std::uint64_t Type::size() const {
  switch (kind) {
    case Kind::scalar: return facts_of(scalar).size;
    case Kind::vector: return std::bit_ceil(count) * element->size();
    case Kind::pointer: return pointer_size;
    case Kind::array: return count * element->size();
    case Kind::record: return record->size;
    case Kind::void_: break;
  }
  return 0;
}

std::uint64_t Type::alignment() const {
  if (is_array()) return element->alignment();
  return is_record() ? record->alignment : std::max<std::uint64_t>(size(), 1);
}

void Record::append(Field field) {
  field.alignment = std::max(field.alignment, field.type->alignment());
  const std::uint64_t end =
      is_union || fields.empty() ? 0 : fields.back().offset + fields.back().type->size();
  field.offset = round_up(end, field.alignment);
  alignment = std::max(alignment, field.alignment);
  size = round_up(std::max(size, field.offset + field.type->size()), alignment);
  is_complete = true;
  fields.push_back(std::move(field));
}

bool Record::has_natural_layout() const {
  std::uint64_t natural_alignment = 1;
  for (const Field& field : fields) {
    if (field.alignment != field.type->alignment()) return false;
    natural_alignment = std::max(natural_alignment, field.alignment);
  }
  return alignment == natural_alignment;
}

const Type* Types::void_type() { return intern({}); }

const Type* Types::scalar(Scalar scalar) {
  return intern({.kind = Type::Kind::scalar, .scalar = scalar});
}

const Type* Types::number(Scalar scalar, unsigned lanes) {
  const Type* lane = this->scalar(scalar);
  if (lanes == 1) return lane;
  return intern({.kind = Type::Kind::vector, .scalar = scalar, .count = lanes, .element = lane});
}

const Type* Types::pointer(const Type* pointee, Qualifiers qualifiers) {
  qualifiers.is_const |= qualifiers.space == Space::constant;
  return intern({.kind = Type::Kind::pointer, .element = pointee, .pointee = qualifiers});
}

const Type* Types::array(const Type* element, std::uint64_t count) {
  return intern({.kind = Type::Kind::array, .count = count, .element = element});
}

const Type* Types::record(const Record* record) {
  return intern({.kind = Type::Kind::record, .record = record});
}

const Type* Types::with_lanes_of(const Type* shape, Scalar scalar) {
  return number(scalar, shape->lanes());
}

const Type* Types::moved_to(const Type* pointer_type, Space space) {
  Qualifiers qualifiers = pointer_type->pointee;
  qualifiers.space = space;
  return pointer(pointer_type->element, qualifiers);
}

Scalar integer_scalar(unsigned bits, bool is_signed) {
  switch (bits) {
    case 8: return is_signed ? Scalar::i8 : Scalar::u8;
    case 16: return is_signed ? Scalar::i16 : Scalar::u16;
    case 32: return is_signed ? Scalar::i32 : Scalar::u32;
    default: return is_signed ? Scalar::i64 : Scalar::u64;
  }
}

std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

std::string type_name(const Type* type) {
  switch (type->kind) {
    case Type::Kind::scalar: return std::string{facts_of(type->scalar).name};
    case Type::Kind::vector: return type_name(type->element) + std::to_string(type->count);
    case Type::Kind::pointer: return type_name(type->element) + "*";
    case Type::Kind::array: return formatted("{}[{}]", type_name(type->element), type->count);
    case Type::Kind::record: return type->record->name;
    case Type::Kind::void_: break;
  }
  return "void";
}

std::string_view space_name(Space space) {
  static constexpr std::array<std::string_view, 5> names{"private", "global", "constant", "local",
                                                         "generic"};
  return names.at(static_cast<std::size_t>(space));
}

}  // namespace koine::compiler::ir
