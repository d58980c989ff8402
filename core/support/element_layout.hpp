#pragma once

#include <koine/signature.hpp>
#include <optional>
#include <string>
#include <vector>

#include "support/numbers.hpp"

namespace koine {

/// The numbers in one element, in order: a vector's lanes, a struct's members, a union's first
/// member. Padding has none, and `void` counts as bytes.
class ElementLayout {
 public:
  struct Leaf {
    Scalar scalar;
    std::uint64_t offset;
  };

  ElementLayout(const Type& type, const Signature& signature);
  explicit ElementLayout(Scalar scalar)
      : ElementLayout{{Type::Kind::number, name_of(scalar), scalar, 1, size_of(scalar)}, {}} {}

  const std::string& name() const { return name_; }
  std::uint64_t size() const { return size_; }
  const std::vector<Leaf>& leaves() const { return leaves_; }
  /// Those, and the numbers of unions' other members.
  const std::vector<Leaf>& all_leaves() const { return all_leaves_; }
  /// The type of all its numbers, if they have one.
  std::optional<Scalar> common_scalar() const;
  bool is_record() const { return is_record_; }
  /// It is numbers of one type, with no padding.
  bool is_dense() const;

 private:
  std::string name_;
  std::uint64_t size_;
  bool is_record_;
  std::vector<Leaf> leaves_;
  std::vector<Leaf> all_leaves_;
};

/// A float in the shortest form that reads back exactly as that type.
std::string spelled_as(Scalar scalar, const Number& number);

}  // namespace koine
