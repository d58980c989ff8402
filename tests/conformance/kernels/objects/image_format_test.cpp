// The conversions between colours and pixels, against the specification's rules.

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "kernels/support/number.hpp"
#include "kernels/support/self_check.hpp"

namespace koine::conformance {
namespace {

struct Order {
  ImageFormat::Order name;
  std::string_view stored;  ///< The colour that each channel holds.
  std::string_view read;    ///< For each colour: its channel, or `z` for 0 and `o` for 1.

  bool is_srgb_at(std::size_t channel) const {
    return (name == ImageFormat::Order::srgba || name == ImageFormat::Order::sbgra) && channel < 3;
  }
};

struct Encoding {
  ImageFormat::Channel name;
  Number stored;
  bool is_normalized = false;

  Number colour() const {
    return is_normalized || stored.is_real() ? f32 : stored.is_signed ? i32 : u32;
  }
};

Value colour_of(const Encoding& encoding, bool is_srgb, Value stored) {
  if (!encoding.is_normalized) return stored;
  const Value c = std::max<Value>(stored / encoding.stored.highest(), -1);
  if (!is_srgb) return c;
  return c <= 0.04045L ? c / 12.92L : std::pow((c + 0.055L) / 1.055L, 2.4L);
}

/// Before rounding.
Value stored_for(const Encoding& encoding, bool is_srgb, Value c) {
  if (encoding.stored.is_real()) return encoding.stored.round(c);
  if (is_srgb) c = c <= 0.0031308L ? 12.92L * c : 1.055L * std::pow(c, 1 / 2.4L) - 0.055L;
  if (encoding.is_normalized) c = std::isnan(c) ? 0 : c * encoding.stored.highest();
  return std::clamp(c, encoding.stored.lowest(), encoding.stored.highest());
}

bool is_near(Value got, Value exact, Value tolerance) {
  return got == exact || (std::isnan(got) && std::isnan(exact)) ||
         std::abs(got - exact) <= tolerance;
}

void check_format(const Order& order, const Encoding& encoding) {
  const ImageFormat format{order.name, encoding.name};
  INFO(format.name());
  constexpr std::size_t width = 256;
  const std::size_t channels = order.stored.size();
  const auto channel_size = static_cast<std::size_t>(encoding.stored.bits / 8);
  const auto channel_at = [&](const HostImage& image, std::size_t pixel, std::size_t channel) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &image.pixels[(pixel * channels + channel) * channel_size], channel_size);
    return encoding.stored.decode(bits);
  };

  std::mt19937 random{4};
  HostImage from{ImageKind::image_2d,
                 format,
                 {width, 1, 1},
                 std::vector<std::byte>(width * channels * channel_size)};
  HostImage to = from;
  // Every 8-bit value occurs.
  for (std::size_t i = 0; i < from.pixels.size(); ++i)
    from.pixels[i] = std::byte(i % channels == 0 ? i / channels : random());
  const Number colour = encoding.colour();
  std::vector<std::uint32_t> read(4 * width), written(4 * width);
  for (std::uint32_t& bits : written) {
    const Value any = i32.decode(random());
    bits = static_cast<std::uint32_t>(
        colour.encode(colour.is_real() ? f32.round(any * 0x1.4p-31L)
                                       : std::ldexp(any, -static_cast<int>(random() % 32))));
  }
  // Drivers may store what they like for NaN.
  if (colour.is_real() && !subject().is_reference) std::fill_n(written.begin(), 4, f32.encode(NAN));
  const char* kernel = colour == f32 ? "convert_f" : colour == i32 ? "convert_i" : "convert_ui";
  run(kernel_file("objects/image_formats.cl"), kernel, Range{width}.local(64), from, read, to,
      written);

  std::size_t misread = 0;
  std::size_t miswritten = 0;
  for (std::size_t pixel = 0; pixel < width; ++pixel) {
    for (std::size_t lane = 0; lane < 4; ++lane) {
      const char source = order.read[lane];
      const auto channel = static_cast<std::size_t>(source - '0');
      const bool is_srgb = order.is_srgb_at(channel);
      const Value exact = source == 'z' ? 0
                          : source == 'o'
                              ? 1
                              : colour_of(encoding, is_srgb, channel_at(from, pixel, channel));
      const Value tolerance = is_srgb                  ? 1e-5
                              : encoding.is_normalized ? 1.5 * f32.spacing(exact)
                                                       : 0;
      misread += !is_near(colour.decode(read[4 * pixel + lane]), exact, tolerance);
    }
    for (std::size_t channel = 0; channel < channels; ++channel) {
      const Value given =
          colour.decode(written[4 * pixel + std::string_view{"rgba"}.find(order.stored[channel])]);
      const Value exact = stored_for(encoding, order.is_srgb_at(channel), given);
      miswritten +=
          !is_near(channel_at(to, pixel, channel), exact, encoding.is_normalized ? 0.6 : 0);
    }
  }
  CHECK(misread == 0);
  CHECK(miswritten == 0);
}

constexpr Encoding unorm_bytes{ImageFormat::Channel::unorm8, u8, true};
constexpr Encoding floats{ImageFormat::Channel::float32, f32};

}  // namespace

TEST_SUITE("images") {
  TEST_CASE("every channel type converts both ways") {
    using enum ImageFormat::Channel;
    const Order orders[]{{ImageFormat::Order::r, "r", "0zzo"},
                         {ImageFormat::Order::rg, "rg", "01zo"},
                         {ImageFormat::Order::rgba, "rgba", "0123"}};
    const Encoding encodings[]{unorm_bytes,          {unorm16, u16, true}, {snorm8, i8, true},
                               {snorm16, i16, true}, {int8, i8},           {int16, i16},
                               {int32, i32},         {uint8, u8},          {uint16, u16},
                               {uint32, u32},        {float16, f16},       floats};
    for (const Order& order : orders) {
      for (const Encoding& encoding : encodings) check_format(order, encoding);
    }
  }

  TEST_CASE("channels are put in order") {
    check_format({ImageFormat::Order::bgra, "bgra", "2103"}, unorm_bytes);
    for (const Encoding& encoding : {unorm_bytes, floats}) {
      check_format({ImageFormat::Order::a, "a", "zzz0"}, encoding);
      check_format({ImageFormat::Order::intensity, "r", "0000"}, encoding);
      check_format({ImageFormat::Order::luminance, "r", "000o"}, encoding);
    }
  }

  TEST_CASE("sRGB and the rarer orders convert both ways") {
    SKIP_UNLESS(!subject().is_reference, "Intel's runtime cannot write these formats");
    check_format({ImageFormat::Order::srgba, "rgba", "0123"}, unorm_bytes);
    check_format({ImageFormat::Order::sbgra, "bgra", "2103"}, unorm_bytes);
    check_format({ImageFormat::Order::argb, "argb", "1230"}, unorm_bytes);
    check_format({ImageFormat::Order::abgr, "abgr", "3210"}, unorm_bytes);
    check_format({ImageFormat::Order::ra, "ra", "0zz1"}, floats);
  }
}

}  // namespace koine::conformance
