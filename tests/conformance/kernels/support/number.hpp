#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>

namespace koine::conformance {

/// Holds every value of every scalar type.
using Value = long double;
static_assert(std::numeric_limits<Value>::digits >= 64);

enum class Rounding : std::uint8_t { nearest_even, toward_zero, up, down };

Value round_to_integer(Value x, Rounding rounding);

/// One of OpenCL C's scalar types, modelled on the host.
struct Number {
  std::string_view name;
  int bits = 0;
  bool is_signed = true;
  int precision = 0;  ///< Significant bits; 0 for an integer.

  bool is_real() const { return precision != 0; }
  Value lowest() const;
  Value highest() const;  ///< Finite.

  /// The distance between this real type's values around `x`.
  Value spacing(Value x) const;
  Value round(Value x, Rounding rounding = Rounding::nearest_even) const;

  /// Integers wrap.
  std::uint64_t encode(Value x) const;
  Value decode(std::uint64_t pattern) const;

  bool operator==(const Number&) const = default;

 private:
  int greatest_exponent() const { return (1 << (bits - precision - 1)) - 1; }
};

inline constexpr Number i8{"char", 8}, u8{"uchar", 8, false};
inline constexpr Number i16{"short", 16}, u16{"ushort", 16, false};
inline constexpr Number i32{"int", 32}, u32{"uint", 32, false};
inline constexpr Number i64{"long", 64}, u64{"ulong", 64, false};
inline constexpr Number f16{"half", 16, true, 11}, f32{"float", 32, true, 24},
    f64{"double", 64, true, 53};

inline constexpr std::array integer_types{i8, u8, i16, u16, i32, u32, i64, u64};
inline constexpr std::array real_types{f16, f32, f64};

/// The unsigned integer type of the same size.
Number unsigned_of(const Number& type);

}  // namespace koine::conformance
