#pragma once

// Expressions are values: copying one copies its whole tree. An expression is either a place (an
// object) or a value, and nothing converts between them, or between types, but a node that says so.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "compiler/ir/type.hpp"

namespace koine::compiler::ir {

struct Function;
struct Variable;

struct Location {
  std::uint32_t file = 0;   ///< Index into `Program::files`.
  std::uint32_t line = 0;   ///< Of a statement or declaration of the user's; else 0.
  std::uint32_t token = 0;  ///< With `unit`, the front end's own handle: see `SourceMap`.
  std::uint32_t unit = 0;

  /// False for code that the user did not write.
  explicit operator bool() const { return token != 0; }
};

enum class UnaryOp : std::uint8_t { negate, complement, logical_not };

enum class BinaryOp : std::uint8_t {
  multiply,
  divide,
  remainder,
  add,
  subtract,
  shift_left,
  shift_right,
  bit_and,
  bit_xor,
  bit_or,
  less,
  greater,
  less_equal,
  greater_equal,
  equal,
  not_equal,
  logical_and,
  logical_or,
};

inline bool is_shift(BinaryOp op) {
  return op == BinaryOp::shift_left || op == BinaryOp::shift_right;
}
inline bool is_logical(BinaryOp op) { return op >= BinaryOp::logical_and; }
/// Comparisons and logical operators: true is 1, or -1 in a vector's lanes.
inline bool yields_truth(BinaryOp op) { return op >= BinaryOp::less; }

// Constants.

/// Extended to 64 bits by its type's sign. For `half`, the bit pattern.
struct Integer {
  std::uint64_t bits = 0;
};
struct Real {
  double value = 0;
};
/// A null pointer, or a vector, array or record of zeros.
struct Zero {};

// Places.

struct Reference {
  Variable* variable = nullptr;
};
/// `*pointer`
struct Dereference {};
/// `pointer[integer]`
struct Index {};
/// An unnamed private object that holds the operand until the function ends.
struct Temporary {};

// Places if their operand is one, else values.

struct Member {
  std::uint32_t field = 0;
};
/// The operand is never a swizzle. Lane 3 of a 3-vector is its padding.
struct Swizzle {
  std::array<std::uint8_t, 16> chosen{};
  std::uint8_t count = 0;

  std::span<const std::uint8_t> lanes() const { return {chosen.data(), count}; }
};

// Values of places.

struct Load {};
struct AddressOf {};
/// The address of an array's first element.
struct Decay {};
/// `place = value`, giving the value.
struct Assign {};
/// `place op= value`. The place is converted to `computed_in` and the result back.
struct Update {
  enum class Form : std::uint8_t { compound, prefix, postfix };

  BinaryOp op = BinaryOp::add;
  Form form = Form::compound;  ///< `++` and `--` have 1 as their value.
  bool may_fuse = false;
  const Type* computed_in = nullptr;
};

// Values of values.

/// C's cast, and between vectors the same for each lane.
struct Convert {};
/// The same bytes as another type.
struct Reinterpret {};
struct Unary {
  UnaryOp op = UnaryOp::negate;
};
/// Numbers have one type, scalars at least 32 bits (but a shift's count and the operands of scalar
/// `&&` and `||` are free). A pointer stands on the left.
struct Binary {
  BinaryOp op = BinaryOp::add;
  bool may_fuse = false;  ///< `FP_CONTRACT` is on.
};
/// A vector condition evaluates both choices and tests each lane's top bit.
struct Conditional {};
/// The comma operator, with any number of operands.
struct Sequence {};
/// A vector from scalars and shorter vectors.
struct Construct {};
/// A vector with one scalar in every lane.
struct Splat {};
/// An array's or struct's leading elements (the rest are zero), or one member of a union.
struct Aggregate {
  std::uint32_t union_field = 0;
};
/// Whether a generic pointer points into that space.
struct PointsInto {
  Space space = Space::global;
};
struct Call {
  Function* callee = nullptr;
  const std::string* builtin = nullptr;  ///< What it was before `link_builtins`, if a built-in.
};
/// A call, by name and operand types, that `link_builtins` has yet to resolve.
struct Builtin {
  std::string name;
};
/// An `assert` is the built-in of this name, followed by its condition's text.
constexpr std::string_view assertion_prefix = "assert ";
/// An expression of the target's language, with `$0`, `$1`... for the operands.
struct Intrinsic {
  std::string spelling;
  const std::string* builtin = nullptr;  ///< As in `Call`.
};

struct Expression {
  using Kind = std::variant<Integer, Real, Zero, Reference, Dereference, Index, Temporary, Member,
                            Swizzle, Load, AddressOf, Decay, Assign, Update, Convert, Reinterpret,
                            Unary, Binary, Conditional, Sequence, Construct, Splat, Aggregate,
                            PointsInto, Call, Builtin, Intrinsic>;

  Kind kind;
  const Type* type = nullptr;
  std::vector<Expression> operands;
  Location where;

  template <class Node>
  bool is() const {
    return std::holds_alternative<Node>(kind);
  }
  template <class Node>
  Node* as() {
    return std::get_if<Node>(&kind);
  }
  template <class Node>
  const Node* as() const {
    return std::get_if<Node>(&kind);
  }

  Expression& operator[](std::size_t index) { return operands[index]; }
  const Expression& operator[](std::size_t index) const { return operands[index]; }
  /// Moves an operand out, for a caller that is about to replace this node.
  Expression take(std::size_t index) { return std::move(operands[index]); }
  /// Replaces this node and keeps its location.
  void become(Expression replacement) {
    if (where) replacement.where = where;
    *this = std::move(replacement);
  }
};

}  // namespace koine::compiler::ir
