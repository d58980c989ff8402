#pragma once

#include <cstdint>
#include <koine/detail/handle.hpp>

namespace koine {

/// The upper 16 bits of a `float`: its range, with 8 bits of precision. Kernels get the same type
/// from `<koine/bfloat16.h>`. Compute with it as a `float`.
class KOINE_API bfloat16 {
 public:
  bfloat16() = default;
  /// Rounds once, to the nearest value and ties to even.
  bfloat16(double value) noexcept;

  static constexpr bfloat16 from_bits(std::uint16_t bits) {
    bfloat16 result{};
    result.bits_ = bits;
    return result;
  }

  constexpr std::uint16_t bits() const { return bits_; }
  operator float() const noexcept;

 private:
  std::uint16_t bits_;
};

}  // namespace koine
