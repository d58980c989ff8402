#include "driver/texture.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>

namespace koine::emulator {
namespace {

template <class T>
float load(const std::byte* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<float>(value);
}

float number_at(Array::Number number, const std::byte* bytes) {
  switch (number) {
    case Array::Number::u8: return load<std::uint8_t>(bytes) / 255;
    case Array::Number::i8: return std::max(load<std::int8_t>(bytes) / 127, -1.0F);
    case Array::Number::u16: return load<std::uint16_t>(bytes) / 65535;
    case Array::Number::i16: return std::max(load<std::int16_t>(bytes) / 32767, -1.0F);
    case Array::Number::f16: return load<_Float16>(bytes);
    case Array::Number::f32: break;
  }
  return load<float>(bytes);
}

/// Nothing for the border.
std::optional<long> addressed(long index, long extent, Texture::Addressing addressing) {
  const auto modulo = [](long x, long period) { return (x % period + period) % period; };
  switch (addressing) {
    case Texture::Addressing::wrap: return modulo(index, extent);
    case Texture::Addressing::clamp: return std::clamp(index, 0L, extent - 1);
    case Texture::Addressing::mirror:
      return std::min(modulo(index, 2 * extent), modulo(-1 - index, 2 * extent));
    case Texture::Addressing::border: break;
  }
  return index >= 0 && index < extent ? std::optional{index} : std::nullopt;
}

}  // namespace

std::size_t Array::number_size() const {
  return number <= Number::i8 ? 1 : number == Number::f32 ? 4 : 2;
}

std::array<float, 4> Texture::sample(const Array& pixels, const std::array<float, 3>& at) const {
  constexpr double steps = 256;  // The weights have eight bits.
  constexpr double farthest = 1e15;
  const unsigned axes = pixels.extents[2] == 0 ? 2 : 3;
  std::array<double, 4> sum{};
  for (unsigned corner = 0; corner < 1U << axes; ++corner) {
    double weight = 1;
    std::size_t pixel = 0;
    for (unsigned axis = axes; axis-- > 0;) {
      const auto extent = static_cast<long>(pixels.extents[axis]);
      const double given =
          std::isnan(at[axis]) ? 0 : std::clamp<double>(at[axis], -farthest, farthest);
      const double scaled = given * (is_normalized ? static_cast<double>(extent) : 1);
      const double place = is_linear ? scaled - 0.5 : std::floor(scaled);
      const double fraction = std::round((place - std::floor(place)) * steps) / steps;
      const bool is_upper = (corner >> axis & 1) != 0;
      const auto index =
          addressed(static_cast<long>(std::floor(std::clamp(place, -farthest, farthest))) +
                        (is_upper ? 1 : 0),
                    extent, addressing[axis]);
      weight *= !index ? 0 : is_upper ? fraction : 1 - fraction;
      pixel = pixel * extent + index.value_or(0);
    }
    for (unsigned channel = 0; weight != 0 && channel < pixels.channels; ++channel) {
      const std::size_t offset = (pixel * pixels.channels + channel) * pixels.number_size();
      const std::byte* number = pixels.rows == nullptr
                                    ? &pixels.bytes[offset]
                                    : pixels.rows + offset / pixels.row_size() * pixels.row_pitch +
                                          offset % pixels.row_size();
      sum[channel] = weight == 1 ? number_at(pixels.number, number)
                                 : sum[channel] + weight * number_at(pixels.number, number);
    }
  }
  std::array<float, 4> channels{};
  std::ranges::transform(sum, channels.begin(), [](double x) { return static_cast<float>(x); });
  return channels;
}

}  // namespace koine::emulator
