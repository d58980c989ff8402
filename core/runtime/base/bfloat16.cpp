#include <bit>
#include <cmath>
#include <koine/bfloat16.hpp>

namespace koine {
namespace {

std::uint16_t bfloat16_bits_of(double value) {
  if (std::isnan(value)) return std::signbit(value) ? 0xFFC0 : 0x7FC0;
  // Towards zero, with the last bit set if anything was lost: rounding that again is then right.
  const auto near = static_cast<float>(value);
  auto bits = std::bit_cast<std::uint32_t>(near);
  if (std::fabs(near) > std::fabs(value)) --bits;
  if (near != value) bits |= 1;
  return static_cast<std::uint16_t>((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

}  // namespace

bfloat16::bfloat16(double value) noexcept : bits_{bfloat16_bits_of(value)} {}

bfloat16::operator float() const noexcept {
  return std::bit_cast<float>(std::uint32_t{bits_} << 16);
}

}  // namespace koine
