#pragma once

#include <cstdint>
#include <koine/detail/handle.hpp>

namespace koine {

/// An IEEE 754 binary16 number, as kernels store it. Compute with it as a `float`.
class KOINE_API half {
 public:
  half() = default;
  /// Rounds once, to the nearest value and ties to even.
  half(double value) noexcept;

  static constexpr half from_bits(std::uint16_t bits) {
    half result{};
    result.bits_ = bits;
    return result;
  }

  constexpr std::uint16_t bits() const { return bits_; }
  operator float() const noexcept;

 private:
  std::uint16_t bits_;
};

}  // namespace koine
