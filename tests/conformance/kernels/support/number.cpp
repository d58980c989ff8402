#include "kernels/support/number.hpp"

#include <algorithm>
#include <cmath>

namespace koine::conformance {
namespace {

Value two_to(int exponent) { return std::ldexp(Value{1}, exponent); }
std::uint64_t low_bits(int count) { return ~std::uint64_t{0} >> (64 - count); }

}  // namespace

Value round_to_integer(Value x, Rounding rounding) {
  switch (rounding) {
    case Rounding::toward_zero: return std::trunc(x);
    case Rounding::up: return std::ceil(x);
    case Rounding::down: return std::floor(x);
    default: return std::rint(x);
  }
}

Value Number::lowest() const { return is_real() ? -highest() : is_signed ? -highest() - 1 : 0; }

Value Number::highest() const {
  if (is_real()) return (2 - two_to(1 - precision)) * two_to(greatest_exponent());
  return two_to(is_signed ? bits - 1 : bits) - 1;
}

Value Number::spacing(Value x) const {
  return two_to(std::clamp(std::ilogb(x), 1 - greatest_exponent(), greatest_exponent()) -
                (precision - 1));
}

Value Number::round(Value x, Rounding rounding) const {
  if (!std::isfinite(x)) return x;
  // Keeps a tiny value from vanishing in the division.
  const Value steps =
      x == 0 ? x : std::copysign(std::max(std::abs(x) / spacing(x), Value{0.125}), x);
  const Value rounded = round_to_integer(steps, rounding) * spacing(x);
  if (std::abs(rounded) <= highest()) return rounded;
  const bool overflows =
      rounding == Rounding::nearest_even || rounding == (x > 0 ? Rounding::up : Rounding::down);
  return std::copysign(overflows ? HUGE_VALL : highest(), x);
}

std::uint64_t Number::encode(Value x) const {
  if (!is_real()) {
    const auto magnitude = static_cast<std::uint64_t>(std::abs(x));
    return (x < 0 ? -magnitude : magnitude) & low_bits(bits);
  }
  const std::uint64_t sign = std::uint64_t{std::signbit(x)} << (bits - 1);
  const std::uint64_t infinity = low_bits(bits - 1) & ~low_bits(precision - 1);
  if (!std::isfinite(x)) return sign | (std::isnan(x) ? low_bits(bits - 1) : infinity);
  // The leading bit of a normal number adds the last one to its exponent.
  const auto binades = static_cast<std::uint64_t>(std::ilogb(spacing(x)) - std::ilogb(spacing(0)));
  return sign |
         ((binades << (precision - 1)) + static_cast<std::uint64_t>(std::abs(x) / spacing(x)));
}

Value Number::decode(std::uint64_t pattern) const {
  const bool is_negative = is_signed && (pattern >> (bits - 1) & 1) != 0;
  if (!is_real())
    return static_cast<Value>(pattern & low_bits(bits)) - (is_negative ? two_to(bits) : 0);
  const auto fraction = static_cast<Value>(pattern & low_bits(precision - 1));
  const auto field = static_cast<int>((pattern & low_bits(bits - 1)) >> (precision - 1));
  Value magnitude = fraction * spacing(0);
  if (field > 2 * greatest_exponent()) {
    magnitude = fraction == 0 ? HUGE_VALL : std::numeric_limits<Value>::quiet_NaN();
  } else if (field != 0) {
    magnitude = (fraction + two_to(precision - 1)) * two_to(field - 1) * spacing(0);
  }
  return is_negative ? -magnitude : magnitude;
}

Number unsigned_of(const Number& type) {
  return *std::ranges::find_if(integer_types, [&](const Number& other) {
    return other.bits == type.bits && !other.is_signed;
  });
}

}  // namespace koine::conformance
