#include "expressions.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "support/formatted.hpp"

// Each throw of the dice stands in a statement of its own: the order of a call's arguments is up to
// the host's compiler, and a seed must give the same kernel everywhere.

namespace koine::differential {
namespace {

using Kind = Number::Kind;

constexpr std::array<unsigned, 5> vector_widths{2, 3, 4, 8, 16};
constexpr std::array<unsigned, 14> likely_lanes{1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 4, 4, 8, 16};
/// C++ promotes narrow lanes and GPUs pack them, so that is where the faults are.
constexpr std::array<unsigned, 6> likely_bits{8, 8, 16, 16, 32, 64};

/// Scalars are promoted, so the result is cast back.
std::string exactly(Number type, const std::string& text) {
  return type.lanes == 1 ? formatted("({})({})", type.name(), text) : "(" + text + ")";
}

}  // namespace

std::string Number::name() const {
  std::string scalar = bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
  if (kind == Kind::unsigned_) scalar = "u" + scalar;
  if (is_floating()) scalar = bits == 32 ? "float" : "double";
  return lanes == 1 ? scalar : scalar + std::to_string(lanes);
}

unsigned Expressions::any_lanes() { return std::min(dice_.among(likely_lanes), most_lanes); }

Number Expressions::any_integer(unsigned lanes) {
  const Kind kind = dice_.one_in(2) ? Kind::signed_ : Kind::unsigned_;
  return {kind, is_narrow ? 8U << dice_.below(2) : dice_.among(likely_bits), lanes};
}

Number Expressions::any_type() {
  const unsigned lanes = any_lanes();
  return !is_narrow && dice_.one_in(6) ? Number{Kind::floating, 32U << dice_.below(2), lanes}
                                       : any_integer(lanes);
}

std::string Expressions::literal(Number type) {
  const std::string scalar = type.with_lanes(1).name();
  const std::uint64_t top = std::uint64_t{1} << (type.bits - 1);
  const std::array<std::uint64_t, 7> edges{
      0, 1, top, top - 1, UINT64_MAX, dice_.below(70), dice_.bits()};
  const std::string text = type.is_floating()
                               ? formatted("({}){}.37f", scalar, static_cast<int>(edges[5]) - 35)
                               : formatted("({}){:#x}UL", scalar, dice_.among(edges));
  return type.lanes == 1 ? text : formatted("({})({})", type.name(), text);
}

std::string Expressions::constant(Number type) {
  std::string lanes;
  for (unsigned i = 0; i < type.lanes; ++i)
    lanes += (i == 0 ? "" : ", ") + literal(type.with_lanes(1));
  return formatted("({})({})", type.name(), lanes);
}

std::string Expressions::swizzle(unsigned of_lanes, unsigned count, bool is_distinct) {
  if (of_lanes == 2 * count && dice_.one_in(2)) return dice_.among({".lo", ".hi", ".even", ".odd"});
  std::vector<unsigned> lanes(of_lanes);
  std::iota(lanes.begin(), lanes.end(), 0U);
  const bool has_letters = of_lanes <= 4 && count <= 4 && dice_.one_in(2);
  std::string text = has_letters ? "." : ".s";
  for (unsigned i = 0; i < count; ++i) {
    const unsigned pick = dice_.below(lanes.size());
    text += (has_letters ? "xyzw" : "0123456789aBcDeF")[lanes[pick]];
    if (is_distinct) lanes.erase(lanes.begin() + pick);
  }
  return text;
}

std::string Expressions::converted(Number type, Number from, const std::string& text) {
  if (type == from) return text;
  if (type.is_floating() && !from.is_floating()) {
    const std::string small = converted({from.kind, 8, type.lanes}, from, text);
    return formatted("convert_{}({})", type.name(), small);
  }
  if (from.is_floating() && !type.is_floating()) {
    return formatted("convert_{}_sat{}({})", type.name(), dice_.among({"", "_rte", "_rtp", "_rtn"}),
                     text);
  }
  if (type.bits == from.bits && dice_.one_in(2)) return formatted("as_{}({})", type.name(), text);
  if (type.lanes == 1 && dice_.one_in(2)) return exactly(type, text);
  return formatted("convert_{}{}({})", type.name(),
                   !type.is_floating() && dice_.one_in(3) ? "_sat" : "", text);
}

std::string Expressions::leaf(Number type) {
  if (dice_.one_in(6)) return literal(type);
  const Object& object = dice_.among(objects);
  const Number widened = object.type.with_lanes(type.lanes);
  std::string text = object.text;
  if (object.type.lanes == 1 && type.lanes > 1) text = formatted("({})({})", widened.name(), text);
  if (object.type.lanes > 1 && (object.type.lanes != type.lanes || dice_.one_in(2))) {
    text += swizzle(object.type.lanes, type.lanes, false);
  }
  return converted(type, widened, text);
}

std::string Expressions::vector_literal(Number type, unsigned depth) {
  std::string parts;
  for (unsigned left = type.lanes; left > 0;) {
    unsigned lanes = any_lanes();
    if (lanes > left || lanes == type.lanes) lanes = left >= 4 && type.lanes > 4 ? 4 : 1;
    parts += (parts.empty() ? "" : ", ") + value(type.with_lanes(lanes), depth / 2);
    left -= lanes;
  }
  return formatted("({})({})", type.name(), parts);
}

std::string Expressions::value(Number type, unsigned depth) {
  if (depth == 0) return leaf(type);
  --depth;
  switch (dice_.below(12)) {
    case 0: {
      const Number wider = type.with_lanes(std::min(dice_.among(vector_widths), most_lanes));
      const std::string vector = value(wider, depth);
      return "(" + vector + ")" + swizzle(wider.lanes, type.lanes, false);
    }
    case 1: {
      const Number from = any_type().with_lanes(type.lanes);
      return converted(type, from, value(from, depth));
    }
    case 2: {
      const bool is_per_lane = type.lanes > 1 && dice_.one_in(2);
      const std::string test =
          is_per_lane ? value(type.as(Kind::signed_), depth) : condition(depth);
      const std::string then = value(type, depth);
      return exactly(type, formatted("{} ? {} : {}", test, then, value(type, depth)));
    }
    case 3: return type.lanes > 1 ? vector_literal(type, depth) : leaf(type);
    default: return type.is_floating() ? floating(type, depth) : integer(type, depth);
  }
}

std::string Expressions::storable(Number type, unsigned depth) {
  std::string text = value(type, depth);
  if (!type.is_floating()) return text;
  return formatted("clamp({0}, ({1})-99, ({1})99)", text, type.with_lanes(1).name());
}

std::string Expressions::integer(Number type, unsigned depth) {
  const unsigned choice = dice_.below(10);
  if (choice >= 8) return division(type, depth);
  if (choice == 0)
    return converted(type, type.as(Kind::signed_), truth(type.as(Kind::signed_), depth));
  if (choice <= 2) return integer_function(type, depth);

  // Signed overflow is undefined, and so is that of narrow scalars once they are promoted.
  Number wrapping = type.as(Kind::unsigned_);
  if (type.lanes == 1) wrapping.bits = std::max(wrapping.bits, 32U);
  const Number in = choice <= 5 ? wrapping : type;
  const std::string left = value(in, depth);
  const bool is_scalar = dice_.one_in(4);
  const std::string right = value(is_scalar ? in.with_lanes(1) : in, depth);
  const char* op = choice <= 5 ? dice_.among({"+", "-", "*", "<<", is_scalar ? "-" : "+ -"})
                               : dice_.among({"&", "|", "^", ">>", is_scalar ? "^" : "^ ~"});
  return converted(type, in, exactly(in, formatted("{} {} {}", left, op, right)));
}

std::string Expressions::division(Number type, unsigned depth) {
  const bool is_remainder = dice_.one_in(2);
  const std::string dividend = value(type, depth);
  const Number scalar = type.with_lanes(1);
  if (dice_.one_in(3)) {
    // Compilers multiply in place of these.
    const char* divisor = dice_.among({"1", "2", "3", "7", "10", "64", "127", "-2", "-3", "-128"});
    return exactly(type, formatted("{} {} ({}){}", dividend, is_remainder ? '%' : '/',
                                   scalar.name(), divisor));
  }
  std::string divisor = value(type, depth);
  if (dice_.one_in(2)) divisor = exactly(type, formatted("{} % ({})4", divisor, scalar.name()));
  return formatted("{}_{}({}, {})", is_remainder ? "remainder" : "quotient", type.name(), dividend,
                   divisor);
}

std::string Expressions::integer_function(Number type, unsigned depth) {
  const unsigned choice = dice_.below(9);
  if (choice == 3 && type.bits > 8) {
    const std::string high = value({type.kind, type.bits / 2, type.lanes}, depth);
    return formatted("upsample({}, {})", high,
                     value({Kind::unsigned_, type.bits / 2, type.lanes}, depth));
  }
  const std::string a = value(type, depth);
  if (choice == 4) return converted(type, type.as(Kind::unsigned_), formatted("abs({})", a));
  if (choice == 0) return formatted("{}({})", dice_.among({"clz", "popcount"}), a);
  if (choice == 1 && type.lanes > 1 && type.lanes != 3) {
    return formatted("shuffle({}, {})", a, value(type.as(Kind::unsigned_), depth));
  }
  const std::string b = value(type, depth);
  if (choice == 5)
    return converted(type, type.as(Kind::unsigned_), formatted("abs_diff({}, {})", a, b));
  if (choice == 2) {
    const std::string c = value(type, depth);
    return formatted("{}({}, {}, {})", dice_.among({"select", "bitselect", "mad_sat"}), a, b, c);
  }
  return formatted(
      "{}({}, {})",
      dice_.among({"min", "max", "rotate", "add_sat", "sub_sat", "hadd", "rhadd", "mul_hi"}), a, b);
}

/// 1 or 0 in a scalar, -1 or 0 in each lane of a vector.
std::string Expressions::truth(Number type, unsigned depth) {
  Number operand = type.as(dice_.one_in(2) ? Kind::signed_ : Kind::unsigned_);
  if (type.bits >= 32 && dice_.one_in(3)) operand.kind = Kind::floating;
  const std::string left = value(operand, depth);
  if (dice_.one_in(8)) return exactly(type, "!" + left);
  const std::string right = value(operand, depth);
  return exactly(
      type, formatted("{} {} {}", left, dice_.among({"<", ">", "<=", ">=", "==", "!=", "&&", "||"}),
                      right));
}

std::string Expressions::condition(unsigned depth) {
  const Number type = any_integer(any_lanes()).as(Kind::signed_);
  const std::string test = truth(type, depth);
  return type.lanes == 1 ? test : formatted("{}({})", dice_.among({"any", "all"}), test);
}

std::string Expressions::floating(Number type, unsigned depth) {
  const std::string a = value(type, depth);
  const unsigned choice = dice_.below(8);
  if (choice == 0)
    return formatted("{}({})", dice_.among({"fabs", "floor", "rint", "trunc", "-"}), a);
  // One factor is small, so that no product of products overflows.
  const std::string b = leaf(choice > 2 && dice_.one_in(3) ? type.with_lanes(1) : type);
  if (choice == 1) return formatted("fma({}, {}, {})", a, b, value(type, depth));
  if (choice == 2) return formatted("{}({}, {})", dice_.among({"fmin", "fmax"}), a, b);
  if (choice == 3) return formatted("({} * {} + {})", a, b, value(type, depth));
  return formatted("({} {} {})", a, dice_.among({"+", "-", "*"}), b);
}

Object Expressions::target() {
  Object object = dice_.among(objects);
  while (!object.is_writable) object = dice_.among(objects);
  while (object.type.lanes > 1 && dice_.one_in(2)) {
    const unsigned lanes = std::min(object.type.lanes, any_lanes());
    object.text += swizzle(object.type.lanes, lanes, true);
    object.type.lanes = lanes;
  }
  return object;
}

}  // namespace koine::differential
