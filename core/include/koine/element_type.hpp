#pragma once

#include <cstdint>
#include <koine/detail/argument_view.hpp>
#include <koine/range.hpp>
#include <koine/signature.hpp>
#include <string>
#include <vector>

namespace koine {

/// The type of a value or of a buffer's elements, where that is known only at run time. It tells
/// as much as a C++ type does: a number's type and lanes, or a struct's size and members.
class KOINE_API ElementType {
 public:
  /// Untyped bytes, which suit any parameter.
  ElementType() = default;

  /// A number, or a vector of 2, 3, 4, 8 or 16 lanes. Three lanes take the room of four.
  ElementType(Scalar scalar, Size lanes = 1);

  /// That of a parameter or a member in a kernel's signature.
  explicit ElementType(const Type& type);

  /// A struct or a union of this many bytes.
  static ElementType record(Size size);

  /// A number, or `count` of them in a row, this many bytes into a struct.
  struct Member {
    Size offset;
    Scalar scalar;
    Size count = 1;
  };
  /// A struct with these numbers in it, which do not overlap. A launch checks them against the
  /// kernel's members.
  static ElementType record(Size size, const std::vector<Member>& members);

  template <class T>
  static ElementType of() {
    return ElementType{detail::host_type<T>()};
  }

  /// In bytes.
  std::uint64_t size() const { return type_.size; }
  /// Such as `float4` or `struct of 12 bytes`.
  std::string name() const;

 private:
  friend class Argument;
  friend detail::HostType host_type_of(const ElementType& type) { return type.type_; }
  explicit ElementType(const detail::HostType& type) : type_{type} {}

  detail::HostType type_;
};

}  // namespace koine
