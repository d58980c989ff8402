#pragma once

#include <cstddef>
#include <cstdint>
#include <koine/half.hpp>

namespace koine {

/// An OpenCL C vector with its size and alignment: `float3` takes 16 bytes. Lanes are reached by
/// index, and up to four of them also as `x`, `y`, `z` and `w`.
template <class T, std::size_t lanes>
struct alignas(sizeof(T) * lanes) Vector {
  static_assert(lanes == 8 || lanes == 16, "a vector has 2, 3, 4, 8 or 16 lanes");
  T s[lanes];

  constexpr T& operator[](std::size_t i) { return s[i]; }
  constexpr const T& operator[](std::size_t i) const { return s[i]; }
  bool operator==(const Vector&) const = default;
};

template <class T>
struct alignas(sizeof(T) * 2) Vector<T, 2> {
  T x, y;

  constexpr T& operator[](std::size_t i) { return i == 0 ? x : y; }
  constexpr const T& operator[](std::size_t i) const { return i == 0 ? x : y; }
  bool operator==(const Vector&) const = default;
};

template <class T>
struct alignas(sizeof(T) * 4) Vector<T, 3> {
  T x, y, z;

  constexpr T& operator[](std::size_t i) { return i == 0 ? x : i == 1 ? y : z; }
  constexpr const T& operator[](std::size_t i) const { return i == 0 ? x : i == 1 ? y : z; }
  bool operator==(const Vector&) const = default;
};

template <class T>
struct alignas(sizeof(T) * 4) Vector<T, 4> {
  T x, y, z, w;

  constexpr T& operator[](std::size_t i) { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
  constexpr const T& operator[](std::size_t i) const {
    return i == 0 ? x : i == 1 ? y : i == 2 ? z : w;
  }
  bool operator==(const Vector&) const = default;
};

#define KOINE_VECTORS_OF(name, Lane) \
  using name##2 = Vector<Lane, 2>;   \
  using name##3 = Vector<Lane, 3>;   \
  using name##4 = Vector<Lane, 4>;   \
  using name##8 = Vector<Lane, 8>;   \
  using name##16 = Vector<Lane, 16>;
KOINE_VECTORS_OF(char, std::int8_t)
KOINE_VECTORS_OF(uchar, std::uint8_t)
KOINE_VECTORS_OF(short, std::int16_t)
KOINE_VECTORS_OF(ushort, std::uint16_t)
KOINE_VECTORS_OF(int, std::int32_t)
KOINE_VECTORS_OF(uint, std::uint32_t)
KOINE_VECTORS_OF(long, std::int64_t)
KOINE_VECTORS_OF(ulong, std::uint64_t)
KOINE_VECTORS_OF(half, half)
KOINE_VECTORS_OF(float, float)
KOINE_VECTORS_OF(double, double)
#undef KOINE_VECTORS_OF

}  // namespace koine
