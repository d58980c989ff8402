#pragma once

// Numbers whose type is known only at run time.

#include <cmath>
#include <cstdint>
#include <cstring>
#include <koine/half.hpp>
#include <koine/signature.hpp>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "support/formatted.hpp"

namespace koine {

/// Calls `visit` with a zero of the C++ type that stores a `scalar`.
template <class Visit>
decltype(auto) with_scalar_type(Scalar scalar, const Visit& visit) {
  switch (scalar) {
    case Scalar::boolean:
    case Scalar::u8: return visit(std::uint8_t{});
    case Scalar::i8: return visit(std::int8_t{});
    case Scalar::i16: return visit(std::int16_t{});
    case Scalar::u16: return visit(std::uint16_t{});
    case Scalar::i32: return visit(std::int32_t{});
    case Scalar::u32: return visit(std::uint32_t{});
    case Scalar::i64: return visit(std::int64_t{});
    case Scalar::u64: return visit(std::uint64_t{});
    case Scalar::f16: return visit(half{});
    case Scalar::f32: return visit(float{});
    case Scalar::f64: break;
  }
  return visit(double{});
}

inline std::size_t size_of(Scalar scalar) {
  return with_scalar_type(scalar, [](auto zero) { return sizeof zero; });
}

inline bool is_floating(Scalar scalar) { return scalar >= Scalar::f16; }

/// As OpenCL C spells it.
inline const char* name_of(Scalar scalar) {
  constexpr std::array names{"bool", "char", "uchar", "short", "ushort", "int",
                             "uint", "long", "ulong", "half",  "float",  "double"};
  return names.at(static_cast<std::size_t>(scalar));
}

/// Holds any scalar exactly.
using Number = std::variant<std::int64_t, std::uint64_t, double>;

inline Number load_number(Scalar scalar, const std::byte* bytes) {
  return with_scalar_type(scalar, [bytes]<class T>(T value) -> Number {
    std::memcpy(&value, bytes, sizeof value);
    if constexpr (!std::is_integral_v<T>) return static_cast<double>(value);
    if constexpr (std::is_unsigned_v<T>) return static_cast<std::uint64_t>(value);
    return static_cast<std::int64_t>(value);
  });
}

/// A float is rounded to a floating type. An integer must fit exactly, in any type. False
/// otherwise.
inline bool store_number(const Number& number, Scalar scalar, std::byte* bytes) {
  const auto store = [&]<class From, class To>(From from, To to) {
    if constexpr (std::is_integral_v<To> && std::is_integral_v<From>) {
      if (!std::in_range<To>(from) || (scalar == Scalar::boolean && from > 1)) return false;
      to = static_cast<To>(from);
    } else if constexpr (std::is_integral_v<To>) {
      return false;
    } else {
      to = static_cast<To>(static_cast<double>(from));
      if constexpr (std::is_integral_v<From>) {
        const auto rounded = static_cast<double>(to);
        const double beyond = std::ldexp(1.0, std::numeric_limits<From>::digits);
        if (std::isinf(rounded) || rounded >= beyond || static_cast<From>(rounded) != from) {
          return false;
        }
      }
    }
    std::memcpy(bytes, &to, sizeof to);
    return true;
  };
  return with_scalar_type(scalar, [&](auto to) {
    return std::visit([&](auto from) { return store(from, to); }, number);
  });
}

inline std::string spelled(const Number& number) {
  return std::visit([](auto value) { return formatted("{}", value); }, number);
}

}  // namespace koine
