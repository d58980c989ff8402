#include "runtime/memory/image_format.hpp"

#include <algorithm>

#include "runtime/base/internals.hpp"
#include "support/text.hpp"

namespace koine {
namespace {

using Order = ImageFormat::Order;
using Channel = ImageFormat::Channel;

struct OrderFacts {
  Order order;
  std::string_view name;
  std::string_view channels;  ///< In memory's order.
};

constexpr std::array<OrderFacts, 14> order_facts{{
    {Order::r, "r", "r"},
    {Order::a, "a", "a"},
    {Order::rg, "rg", "rg"},
    {Order::ra, "ra", "ra"},
    {Order::rgb, "rgb", "rgb"},
    {Order::rgba, "rgba", "rgba"},
    {Order::bgra, "bgra", "bgra"},
    {Order::argb, "argb", "argb"},
    {Order::abgr, "abgr", "abgr"},
    {Order::intensity, "intensity", "r"},
    {Order::luminance, "luminance", "r"},
    {Order::depth, "depth", "r"},
    {Order::srgba, "srgba", "rgba"},
    {Order::sbgra, "sbgra", "bgra"},
}};

struct ChannelFacts {
  Channel channel;
  std::string_view name;
  Scalar number_type;
  std::array<int, 3> packed_bits{};
};

constexpr std::array<ChannelFacts, 15> channel_facts{{
    {Channel::snorm8, "snorm8", Scalar::i8},
    {Channel::snorm16, "snorm16", Scalar::i16},
    {Channel::unorm8, "unorm8", Scalar::u8},
    {Channel::unorm16, "unorm16", Scalar::u16},
    {Channel::unorm565, "unorm565", Scalar::u16, {5, 6, 5}},
    {Channel::unorm555, "unorm555", Scalar::u16, {5, 5, 5}},
    {Channel::unorm101010, "unorm101010", Scalar::u32, {10, 10, 10}},
    {Channel::int8, "int8", Scalar::i8},
    {Channel::int16, "int16", Scalar::i16},
    {Channel::int32, "int32", Scalar::i32},
    {Channel::uint8, "uint8", Scalar::u8},
    {Channel::uint16, "uint16", Scalar::u16},
    {Channel::uint32, "uint32", Scalar::u32},
    {Channel::float16, "float16", Scalar::f16},
    {Channel::float32, "float32", Scalar::f32},
}};

template <class Facts, std::size_t n, class Key>
const Facts& facts_for(const std::array<Facts, n>& table, Key Facts::* member, Key key) {
  const auto found = std::ranges::find(table, key, member);
  if (found == table.end()) {
    detail::fail(Error::Code::unsupported, "{:#x} is no supported channel order or type",
                 static_cast<std::uint32_t>(key));
  }
  return *found;
}

const OrderFacts& facts_of(Order order) {
  return facts_for(order_facts, &OrderFacts::order, order);
}
const ChannelFacts& facts_of(Channel channel) {
  return facts_for(channel_facts, &ChannelFacts::channel, channel);
}

bool holds_integers(Channel channel) {
  return channel >= Channel::int8 && channel <= Channel::uint32;
}

/// `value` in units of 1 / `most`, as kernels round it.
std::int64_t normalized_units(double value, std::int64_t least, std::int64_t most) {
  if (std::isnan(value)) return 0;
  const float scaled = static_cast<float>(value) * static_cast<float>(most);
  return std::llrint(std::clamp(scaled, static_cast<float>(least), static_cast<float>(most)));
}

double srgb_of_linear(double value) {
  return value < 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

void encode_channel(const ImageFormat& format, const Number& number, std::byte* target) {
  with_scalar_type(format.number_type(), [&]<class T>(T stored) {
    const double value = std::visit([](auto any) { return static_cast<double>(any); }, number);
    if constexpr (!std::is_integral_v<T> || sizeof(T) == 8) {
      stored = static_cast<T>(value);
    } else {
      using Limits = std::numeric_limits<T>;
      stored = holds_integers(format.channel)
                   ? static_cast<T>(std::clamp<double>(value, Limits::min(), Limits::max()))
                   : static_cast<T>(normalized_units(value, Limits::min(), Limits::max()));
    }
    std::memcpy(target, &stored, sizeof stored);
  });
}

}  // namespace

ImageFormat ImageFormat::named(std::string_view name) {
  for (const OrderFacts& order : order_facts) {
    for (const ChannelFacts& channel : channel_facts) {
      const ImageFormat format{order.order, channel.channel};
      if (format.name() == lower_case(name)) return format;
    }
  }
  const auto name_in = [](const auto& facts) { return facts.name; };
  detail::fail(Error::Code::unsupported,
               "'{}' is no image format: join with _ an order ({}) and a type ({})", name,
               joined(order_facts, " ", name_in), joined(channel_facts, " ", name_in));
}

std::string ImageFormat::name() const {
  return formatted("{}_{}", facts_of(order).name, facts_of(channel).name);
}

bool ImageFormat::is_supported() const {
  if (std::ranges::count(order_facts, order, &OrderFacts::order) == 0 ||
      std::ranges::count(channel_facts, channel, &ChannelFacts::channel) == 0 ||
      (order == Order::rgb) != (facts_of(channel).packed_bits[0] != 0)) {
    return false;
  }
  switch (order) {
    case Order::srgba:
    case Order::sbgra: return channel == Channel::unorm8;
    case Order::depth: return channel == Channel::unorm16 || channel == Channel::float32;
    case Order::intensity:
    case Order::luminance: return !holds_integers(channel);
    case Order::bgra:
    case Order::argb:
    case Order::abgr: return size_of(number_type()) == 1;
    default: return true;
  }
}

std::uint32_t ImageFormat::numbers_per_pixel() const {
  return order == Order::rgb ? 1 : static_cast<std::uint32_t>(facts_of(order).channels.size());
}

Scalar ImageFormat::number_type() const { return facts_of(channel).number_type; }

std::uint32_t ImageFormat::pixel_size() const {
  return numbers_per_pixel() * static_cast<std::uint32_t>(size_of(number_type()));
}

std::vector<std::byte> detail::encode_pixel(const ImageFormat& format,
                                            const std::array<Number, 4>& colour) {
  if (holds_integers(format.channel) == std::holds_alternative<double>(colour[0])) {
    fail(Code::invalid_argument, "an image of {} is filled with {}", format.name(),
         holds_integers(format.channel) ? "an int4 or a uint4" : "a float4");
  }
  std::vector<std::byte> pixel(format.pixel_size());
  if (format.order == Order::rgb) {
    std::int64_t word = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      const int bits = facts_of(format.channel).packed_bits[i];
      word = word << bits | normalized_units(std::get<double>(colour[i]), 0, (1 << bits) - 1);
    }
    store_number(word, format.number_type(), pixel.data());
    return pixel;
  }
  const bool is_srgb = format.order == Order::srgba || format.order == Order::sbgra;
  std::byte* target = pixel.data();
  for (const char name : facts_of(format.order).channels) {
    const Number& number = colour[std::string_view{"rgba"}.find(name)];
    encode_channel(
        format, is_srgb && name != 'a' ? srgb_of_linear(std::get<double>(number)) : number, target);
    target += koine::size_of(format.number_type());
  }
  return pixel;
}

}  // namespace koine
