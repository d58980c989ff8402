#include "cli/images.hpp"

#include <map>

#include "cli/command.hpp"
#include "cli/png.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"
#include "support/text.hpp"

namespace koine::cli {
namespace {

using Order = ImageFormat::Order;
using Channel = ImageFormat::Channel;

/// The sizes that this kind of image has, fastest first.
std::vector<Size ImageInfo::*> axes_of(ImageKind kind) {
  switch (kind) {
    case ImageKind::image_1d:
    case ImageKind::image_1d_buffer: return {&ImageInfo::width};
    case ImageKind::image_1d_array: return {&ImageInfo::width, &ImageInfo::depth};
    case ImageKind::image_2d:
    case ImageKind::image_2d_depth: return {&ImageInfo::width, &ImageInfo::height};
    default: return {&ImageInfo::width, &ImageInfo::height, &ImageInfo::depth};
  }
}

ImageFormat format_named(std::string_view name) {
  try {
    return ImageFormat::named(name);
  } catch (const Error& error) {
    throw UsageError{error.what()};
  }
}

/// Bytes and 16-bit words are taken for normalised colours, as pictures are.
ImageFormat usual_format(ImageKind kind, Scalar scalar, std::uint64_t channels) {
  static const std::map<Scalar, Channel> usual{
      {Scalar::u8, Channel::unorm8},  {Scalar::u16, Channel::unorm16},
      {Scalar::i8, Channel::int8},    {Scalar::i16, Channel::int16},
      {Scalar::i32, Channel::int32},  {Scalar::i64, Channel::int32},
      {Scalar::u32, Channel::uint32}, {Scalar::u64, Channel::uint32},
      {Scalar::f16, Channel::float16}};
  const bool is_depth =
      kind == ImageKind::image_2d_depth || kind == ImageKind::image_2d_array_depth;
  return {is_depth        ? Order::depth
          : channels == 1 ? Order::r
          : channels == 2 ? Order::rg
                          : Order::rgba,
          usual.contains(scalar) ? usual.at(scalar) : Channel::float32};
}

Image image_from_file(const Queue& queue, ImageInfo info, std::string path) {
  std::optional<ImageFormat> format;
  if (const std::size_t colon = path.rfind(':');
      colon != std::string::npos && colon >= os::text_of(os::path_of(path).root_name()).size() &&
      !std::filesystem::exists(os::path_of(path))) {
    format = format_named(path.substr(colon + 1));
    path.erase(colon);
  }
  std::string bytes = os::read_file(path, queue.device().info().max_buffer_size);
  NpyArray array = is_png(bytes) ? parse_png(bytes) : parse_npy(std::move(bytes));
  const auto axes = axes_of(info.kind);
  const std::uint64_t channels = array.shape.size() > axes.size() ? array.shape.back() : 1;
  info.format = format.value_or(usual_format(info.kind, array.scalar, channels));
  if (array.shape.size() - axes.size() > 1 || channels != info.format.numbers_per_pixel()) {
    throw DataError{
        formatted("{} has {} dimension(s) and {} channel(s), but this image has {} and, as {}, {}",
                  path, array.shape.size(), channels, axes.size(), info.format.name(),
                  info.format.numbers_per_pixel())};
  }
  for (std::size_t i = 0; i < axes.size(); ++i) info.*axes[i] = array.shape[axes.size() - 1 - i];
  return {queue, info,
          Elements::from_array(ElementLayout{info.format.number_type()}, std::move(array)).bytes()};
}

}  // namespace

Image image_from_text(const Queue& queue, ImageKind kind, const std::string& text) {
  constexpr std::string_view exact = ":exact";
  ImageInfo info{.kind = kind, .is_exact = lower_case(text).ends_with(exact)};
  const std::string rest = text.substr(0, text.size() - (info.is_exact ? exact.size() : 0));
  if (rest.starts_with('@')) return image_from_file(queue, info, rest.substr(1));

  const std::string form = lower_case(rest);
  const auto parts = split(form, ":");
  if (parts.size() != 3 || parts[0] != "image") {
    throw UsageError{"an image is given as image:WxH:FORMAT, @FILE.png or @FILE.npy"};
  }
  const Shape sizes = parse_sizes(parts[1], "x", form);
  const auto axes = axes_of(kind);
  if (sizes.size() != axes.size()) {
    throw UsageError{formatted("this image has {} size(s), not {}", axes.size(), sizes.size())};
  }
  for (std::size_t i = 0; i < axes.size(); ++i) info.*axes[i] = sizes[i];
  info.format = format_named(parts[2]);
  Image image{queue, info};
  queue.copy(Buffer<std::byte>{queue, count_of(sizes) * info.format.pixel_size(), std::byte{0}},
             image);
  return image;
}

Sampler sampler_from_text(const std::string& text) {
  using enum Sampler::Addressing;
  static const std::map<std::string_view, Sampler::Addressing> addressings{
      {"none", none},
      {"clamp_to_edge", clamp_to_edge},
      {"clamp", clamp},
      {"repeat", repeat},
      {"mirrored_repeat", mirrored_repeat}};
  const std::string form = lower_case(text);
  const auto words = split(form, ":,|");
  Sampler sampler;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (i == 0 ? word == "sampler" : word.empty()) continue;
    if (addressings.contains(word)) {
      sampler.addressing = addressings.at(word);
    } else if (word == "nearest" || word == "linear") {
      sampler.filter = word == "linear" ? Sampler::Filter::linear : Sampler::Filter::nearest;
    } else if (word == "normalized" || word == "unnormalized") {
      sampler.is_normalized = word == "normalized";
    } else {
      throw UsageError{formatted(
          "'{}' is unknown; write sampler: and any of normalized|unnormalized, nearest|linear and "
          "none|clamp_to_edge|clamp|repeat|mirrored_repeat, with commas between",
          word)};
    }
  }
  return sampler;
}

Elements elements_of(const Queue& queue, const Image& image) {
  const ImageInfo& info = image.info();
  Shape shape;
  for (const auto axis : axes_of(info.kind)) shape.insert(shape.begin(), info.*axis);
  if (info.format.numbers_per_pixel() > 1) shape.push_back(info.format.numbers_per_pixel());
  Elements elements{ElementLayout{info.format.number_type()}, shape};
  queue.read(image, elements.bytes());
  return elements;
}

void check_suits_png(const Image& image) {
  const Order order = image.info().format.order;
  const bool is_in_order = image.info().format.numbers_per_pixel() == 1 || order == Order::ra ||
                           order == Order::rgba || order == Order::srgba;
  if (image.info().depth != 1 || image.info().format.number_type() != Scalar::u8 || !is_in_order) {
    throw UsageError{formatted(
        "a PNG file holds one layer of r, ra, rgba or srgba with unorm8 or uint8; save this image "
        "of {} as .npy",
        image.info().format.name())};
  }
}

void save_png(const Queue& queue, const Image& image, const std::string& path) {
  const ImageInfo& info = image.info();
  os::replace_file(path, {png_of(queue.read<std::byte>(image), info.width, info.height,
                                 info.format.numbers_per_pixel())});
}

}  // namespace koine::cli
