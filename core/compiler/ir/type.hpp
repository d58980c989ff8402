#pragma once

#include <koine/signature.hpp>

#include <compare>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

namespace koine::compiler::ir {

enum class Space : std::uint8_t { private_, global, constant, local, generic };

/// What is known of an object besides its type. Those of an array hold for its elements.
struct Qualifiers {
  Space space = Space::private_;
  bool is_const = false;
  bool is_volatile = false;

  auto operator<=>(const Qualifiers&) const = default;
};

struct Record;

/// Interned by `Types`, so equal types have equal addresses. Typedefs and enums are resolved.
struct Type {
  enum class Kind : std::uint8_t { void_, scalar, vector, pointer, array, record };

  Kind kind = Kind::void_;
  Scalar scalar = Scalar::boolean;  ///< Of a scalar, or of a vector's lanes.
  std::uint64_t count = 1;          ///< Lanes of a vector, or elements of an array.
  const Type* element = nullptr;    ///< Of a vector, a pointer or an array.
  Qualifiers pointee;
  const Record* record = nullptr;

  auto operator<=>(const Type&) const = default;

  bool is_void() const { return kind == Kind::void_; }
  bool is_scalar() const { return kind == Kind::scalar; }
  bool is_vector() const { return kind == Kind::vector; }
  bool is_pointer() const { return kind == Kind::pointer; }
  bool is_array() const { return kind == Kind::array; }
  bool is_record() const { return kind == Kind::record; }
  bool is_generic_pointer() const { return is_pointer() && pointee.space == Space::generic; }

  // These hold for a scalar and for vectors of it.
  bool is_number() const { return is_scalar() || is_vector(); }
  bool is(Scalar wanted) const { return is_number() && scalar == wanted; }
  bool is_half() const { return is(Scalar::f16); }
  bool is_floating() const { return is_half() || is(Scalar::f32) || is(Scalar::f64); }
  bool is_integer() const { return is_number() && !is_floating(); }
  bool is_signed() const;
  /// The test holds for it, or for one of its elements or members at any depth.
  bool holds(const std::function<bool(const Type&)>& test) const;
  /// It is a pointer, or has one among its elements or members.
  bool holds_pointers() const { return holds(&Type::is_pointer); }

  unsigned lanes() const { return is_vector() ? static_cast<unsigned>(count) : 1; }
  /// A vector's lane type; any other type itself.
  const Type* lane() const { return is_vector() ? element : this; }
  /// What an array of any rank is made of; any other type itself.
  const Type* innermost() const { return is_array() ? element->innermost() : this; }
  std::uint64_t size() const;
  std::uint64_t alignment() const;
  unsigned lane_bits() const { return static_cast<unsigned>(8 * lane()->size()); }
};

struct Field {
  std::string name;
  const Type* type = nullptr;
  std::uint64_t offset = 0;
  /// Packing the record and giving each field this alignment reproduces every offset.
  std::uint64_t alignment = 1;
  bool is_volatile = false;
};

struct Record {
  std::string name;
  bool is_union = false;
  bool is_complete = false;
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  std::vector<Field> fields;

  /// Appends a field where C would put it.
  void append(Field field);
  /// False if `packed` or `aligned` has moved a field or changed the whole.
  bool has_natural_layout() const;
};

class Types {
 public:
  const Type* void_type();
  const Type* scalar(Scalar scalar);
  /// A scalar if `lanes` is 1.
  const Type* number(Scalar scalar, unsigned lanes);
  const Type* pointer(const Type* pointee, Qualifiers qualifiers);
  const Type* array(const Type* element, std::uint64_t count);
  const Type* record(const Record* record);

  const Type* with_lanes_of(const Type* shape, Scalar scalar);
  /// The same pointer into another address space.
  const Type* moved_to(const Type* pointer_type, Space space);

 private:
  const Type* intern(const Type& type) { return &*interned_.insert(type).first; }

  std::set<Type> interned_;
};

Scalar integer_scalar(unsigned bits, bool is_signed);
std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple);

/// The type in OpenCL C, without qualifiers or address spaces: `float4`, `int*`, `Box[2]`.
std::string type_name(const Type* type);
std::string_view space_name(Space space);

}  // namespace koine::compiler::ir
