#include <algorithm>
#include <cmath>
#include <koine/half.hpp>
#include <limits>

namespace koine {
namespace {

constexpr int half_fraction_bits = 10;
constexpr int half_least_exponent = -14;
constexpr int half_sign = 0x8000;
constexpr int half_infinity = 0x7C00;
constexpr int half_nan = 0x7E00;

int half_bits_of_magnitude(double magnitude) {
  if (std::isnan(magnitude)) return half_nan;
  if (magnitude >= 65520) return half_infinity;
  const int exponent = std::max(std::ilogb(magnitude), half_least_exponent);
  const double units = std::ldexp(magnitude, half_fraction_bits - exponent);
  // The leading one, and a carry out of the fraction, each add one to the exponent's field.
  const auto whole = static_cast<int>(units);
  const double rest = units - whole;
  const bool up = rest > 0.5 || (rest == 0.5 && whole % 2 == 1);
  return ((exponent - half_least_exponent) << half_fraction_bits) + whole + (up ? 1 : 0);
}

}  // namespace

half::half(double value) noexcept
    : bits_{static_cast<std::uint16_t>(half_bits_of_magnitude(std::fabs(value)) |
                                       (std::signbit(value) ? half_sign : 0))} {}

half::operator float() const noexcept {
  const int magnitude = bits_ & ~half_sign;
  const int field = std::max(magnitude >> half_fraction_bits, 1);
  const int units = magnitude - ((field - 1) << half_fraction_bits);
  float value =
      std::ldexp(static_cast<float>(units), field - 1 + half_least_exponent - half_fraction_bits);
  if (magnitude == half_infinity) value = std::numeric_limits<float>::infinity();
  if (magnitude > half_infinity) value = std::numeric_limits<float>::quiet_NaN();
  return (bits_ & half_sign) != 0 ? -value : value;
}

}  // namespace koine
