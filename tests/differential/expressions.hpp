#pragma once

#include <string>
#include <vector>

#include "dice.hpp"

namespace koine::differential {

/// A scalar or vector type of OpenCL C.
struct Number {
  enum class Kind : std::uint8_t { signed_, unsigned_, floating };

  Kind kind = Kind::signed_;
  unsigned bits = 32;
  unsigned lanes = 1;

  std::string name() const;
  bool is_floating() const { return kind == Kind::floating; }
  Number as(Kind other) const { return {other, bits, lanes}; }
  Number with_lanes(unsigned count) const { return {kind, bits, count}; }
  bool operator==(const Number&) const = default;
};

/// Something that can be read, and perhaps written: `v3`, `box.items[1]`, `(*p)`.
struct Object {
  std::string text;
  Number type;
  bool is_writable = true;
};

/// Makes expressions that have no side effects and one value on every conforming device: nothing
/// overflows, no quotient by zero is kept, and floating-point values stay finite and go only
/// through operations that are rounded exactly.
class Expressions {
 public:
  explicit Expressions(Dice& dice) : dice_{dice} {}

  std::vector<Object> objects;  ///< In scope.

  unsigned most_lanes = 16;
  bool is_narrow = false;  ///< It chooses no type but `char` and `short`, with and without sign.

  Number any_type();
  Number any_integer(unsigned lanes);
  /// It has exactly that type, and binds as tightly as a cast.
  std::string value(Number type, unsigned depth);
  /// As `value`, but small enough to be used again and again.
  std::string storable(Number type, unsigned depth);
  /// Fit to initialise a table, with a value of its own in each lane.
  std::string constant(Number type);
  std::string condition(unsigned depth);
  /// A writable object, or some of its lanes.
  Object target();

 private:
  unsigned any_lanes();
  std::string literal(Number type);
  std::string leaf(Number type);
  std::string swizzle(unsigned of_lanes, unsigned count, bool is_distinct);
  std::string converted(Number type, Number from, const std::string& text);
  std::string vector_literal(Number type, unsigned depth);
  std::string integer(Number type, unsigned depth);
  std::string division(Number type, unsigned depth);
  std::string integer_function(Number type, unsigned depth);
  std::string truth(Number type, unsigned depth);
  std::string floating(Number type, unsigned depth);

  Dice& dice_;
};

}  // namespace koine::differential
