// Addressing and filtering, against the specification's formulas.

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "kernels/support/self_check.hpp"
#include "support/formatted.hpp"

namespace koine::conformance {
namespace {

using Addressing = Sampler::Addressing;
using Colour = std::array<float, 4>;

template <class Channel>
HostImage image_of(ImageKind kind, ImageFormat::Order order, ImageFormat::Channel type,
                   std::array<std::size_t, 3> size, const std::vector<Channel>& channels) {
  const auto bytes = std::as_bytes(std::span{channels});
  return {kind, {order, type}, size, {bytes.begin(), bytes.end()}};
}

template <class Channel>
std::vector<Channel> channels_of(const HostImage& image) {
  std::vector<Channel> channels(image.pixels.size() / sizeof(Channel));
  std::memcpy(channels.data(), image.pixels.data(), image.pixels.size());
  return channels;
}

bool is_linear(const Sampler& sampler) { return sampler.filter == Sampler::Filter::linear; }

/// A pixel along one axis and its share of the result. Outside the image it is the border.
struct Tap {
  int index;
  double weight;
};

std::vector<Tap> taps_along_axis(const Sampler& sampler, double s, int size) {
  if (sampler.addressing == Addressing::repeat) s -= std::floor(s);
  if (sampler.addressing == Addressing::mirrored_repeat) s = std::abs(s - 2 * std::rint(s / 2));
  const double u = (sampler.is_normalized ? s * size : s) - (is_linear(sampler) ? 0.5 : 0);
  const int first = static_cast<int>(std::floor(u));
  std::vector<Tap> taps{{first, 1}};
  if (is_linear(sampler)) taps = {{first, first + 1 - u}, {first + 1, u - first}};
  for (Tap& tap : taps) {
    if (sampler.addressing == Addressing::repeat) tap.index = (tap.index + size) % size;
    if (sampler.addressing != Addressing::clamp) tap.index = std::clamp(tap.index, 0, size - 1);
  }
  return taps;
}

struct Shape {
  const char* name;
  ImageKind kind;
  std::array<std::size_t, 3> size;
  std::size_t axes;
};

double sampled(const Shape& shape, const std::vector<Colour>& pixels, const Sampler& sampler,
               const Colour& at, std::size_t lane) {
  std::array<std::vector<Tap>, 3> taps;
  std::array<int, 3> size{};
  for (std::size_t d = 0; d < 3; ++d) {
    size[d] = static_cast<int>(shape.size[d]);
    const Tap layer{std::clamp(static_cast<int>(std::rint(at[d])), 0, size[d] - 1), 1};
    taps[d] = d < shape.axes ? taps_along_axis(sampler, at[d], size[d]) : std::vector{layer};
  }
  double sum = 0;
  for (const Tap& z : taps[2]) {
    for (const Tap& y : taps[1]) {
      for (const Tap& x : taps[0]) {
        if (std::min({x.index, y.index, z.index}) < 0 || x.index >= size[0] || y.index >= size[1] ||
            z.index >= size[2])
          continue;
        const int pixel = (z.index * size[1] + y.index) * size[0] + x.index;
        sum += x.weight * y.weight * z.weight * pixels[static_cast<std::size_t>(pixel)][lane];
      }
    }
  }
  return sum;
}

void check_sampling(const Shape& shape, const Sampler& sampler, bool is_exact) {
  INFO(formatted("{}, normalized {}, addressing {}, linear {}, exact {}", shape.name,
                 sampler.is_normalized, static_cast<int>(sampler.addressing), is_linear(sampler),
                 is_exact));
  std::mt19937 random{5};
  std::vector<Colour> pixels(shape.size[0] * shape.size[1] * shape.size[2]);
  for (Colour& pixel : pixels)
    std::ranges::generate(pixel, [&] { return static_cast<float>(random() % 1024) / 1024; });

  // Up to two sizes beyond either edge, and never on a boundary between pixels.
  std::vector<Colour> places(128);
  for (Colour& at : places) {
    for (std::size_t d = 0; d < 3; ++d) {
      const auto size = static_cast<float>(shape.size[d]);
      const bool stays_inside = sampler.addressing == Addressing::none || random() % 2 == 0;
      const auto eighths =
          static_cast<float>(random() % (stays_inside ? 8 * shape.size[d] - 8 + (shape.size[d] == 1)
                                                      : 40 * shape.size[d]));
      const float u = (eighths + 0.5F) / 8 + (stays_inside ? 0.5F : -2 * size);
      at[d] = sampler.is_normalized && d < shape.axes ? u / size : u;
    }
  }

  HostImage image = image_of(shape.kind, ImageFormat::Order::rgba, ImageFormat::Channel::float32,
                             shape.size, pixels);
  image.is_exact = is_exact;
  std::vector<Colour> colours(places.size());
  run(kernel_file("objects/image_sampling.cl"), formatted("sample_{}", shape.name),
      Range{places.size()}.local(64), image, sampler, places, colours);

  double worst = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    for (std::size_t lane = 0; lane < 4; ++lane) {
      const double error =
          std::abs(colours[i][lane] - sampled(shape, pixels, sampler, places[i], lane));
      if (!(error <= worst)) worst = error;
    }
  }
  // Texture hardware has 8-bit weights.
  CHECK(worst <= (!is_linear(sampler) ? 0 : is_exact ? 1e-5 : 3.0 / 256));
}

}  // namespace

TEST_SUITE("images") {
  TEST_CASE("every sampler reads every kind of image") {
    SKIP_UNLESS(!subject().is_llvmpipe, "Mesa 22.3 takes minutes: it compiles for every launch");
    const Shape shapes[]{{"image1d_t", ImageKind::image_1d, {5, 1, 1}, 1},
                         {"image1d_array_t", ImageKind::image_1d_array, {5, 1, 3}, 1},
                         {"image2d_t", ImageKind::image_2d, {5, 3, 1}, 2},
                         {"image2d_array_t", ImageKind::image_2d_array, {5, 3, 4}, 2},
                         {"image3d_t", ImageKind::image_3d, {5, 3, 4}, 3}};
    for (const Shape& shape : shapes) {
      for (const Addressing addressing :
           {Addressing::none, Addressing::clamp_to_edge, Addressing::clamp, Addressing::repeat,
            Addressing::mirrored_repeat}) {
        for (const int choices : {0, 1, 2, 3, 4, 5, 6, 7}) {
          const Sampler sampler{
              (choices & 1) != 0, addressing,
              (choices & 2) != 0 ? Sampler::Filter::linear : Sampler::Filter::nearest};
          if (sampler.is_normalized || addressing < Addressing::repeat)
            check_sampling(shape, sampler, (choices & 4) != 0);
        }
      }
    }
  }

  TEST_CASE("constant samplers, helper functions and queries") {
    SKIP_UNLESS(!subject().is_llvmpipe, "Mesa 22.3 takes minutes to compile this kernel");
    HostImage image =
        image_of<float>(ImageKind::image_2d, ImageFormat::Order::r, ImageFormat::Channel::float32,
                        {4, 2, 1}, {1, 2, 3, 4, 10, 20, 30, 40});
    std::vector<float> out(11);
    run(kernel_file("objects/image_uses.cl"), "read_plane", 1, image, out);
    CHECK(out == std::vector<float>{8.25, 40, 30, 0, 1, 4, 2, 1, 0, 0, 1});
  }

  TEST_CASE("a kernel reads what it wrote to a read_write image") {
    HostImage image =
        image_of<std::int16_t>(ImageKind::image_3d, ImageFormat::Order::r,
                               ImageFormat::Channel::int16, {2, 1, 3}, {1, 2, 3, 4, 30000, -30000});
    std::vector<int> out(7);
    run(kernel_file("objects/image_uses.cl"), "change_volume", {2, 1, 3}, image, out);
    CHECK(channels_of<std::int16_t>(image) ==
          std::vector<std::int16_t>{-2, -4, -5, -7, -32768, 32767});
    CHECK(out == std::vector{-7, 0, 0, 1, 2, 1, 3});
  }

  TEST_CASE("layers of arrays are written") {
    using Channels = std::vector<std::uint16_t>;
    HostImage lines = image_of(ImageKind::image_1d_array, ImageFormat::Order::r,
                               ImageFormat::Channel::uint16, {2, 1, 3}, Channels(6));
    HostImage planes = image_of(ImageKind::image_2d_array, ImageFormat::Order::r,
                                ImageFormat::Channel::uint16, {2, 2, 3}, Channels(12, 7));
    run(kernel_file("objects/image_uses.cl"), "write_layers", {2, 3}, lines, planes);
    CHECK(channels_of<std::uint16_t>(lines) == Channels{300, 301, 310, 311, 320, 321});
    CHECK(channels_of<std::uint16_t>(planes) == Channels{7, 7, 0, 1, 7, 7, 10, 11, 7, 7, 20, 21});
  }

  TEST_CASE("depth images hold one number") {
    HostImage from = image_of<float>(ImageKind::image_2d_depth, ImageFormat::Order::depth,
                                     ImageFormat::Channel::float32, {3, 1, 1}, {1, 0.5, 0.25});
    HostImage to = from;
    run(kernel_file("objects/image_uses.cl"), "halve_depth", 3, from, to);
    CHECK(channels_of<float>(to) == std::vector<float>{0.25, 0.125, 0});
  }
}

}  // namespace koine::conformance
