#pragma once

#include <cstddef>
#include <cstdint>
#include <koine/buffer.hpp>
#include <koine/signature.hpp>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>

namespace koine {
namespace detail {
class Resource;
}

/// The enumerators have the values of OpenCL's `CL_RGBA`, `CL_UNORM_INT8` and so on.
struct KOINE_API ImageFormat {
  enum class Order : std::uint32_t {
    r = 0x10B0,
    a,
    rg,
    ra,
    rgb,
    rgba,
    bgra,
    argb,
    intensity,
    luminance,
    depth = 0x10BD,
    srgba = 0x10C1,
    sbgra,
    abgr,
  };
  enum class Channel : std::uint32_t {
    snorm8 = 0x10D0,
    snorm16,
    unorm8,
    unorm16,
    unorm565,
    unorm555,
    unorm101010,
    int8,
    int16,
    int32,
    uint8,
    uint16,
    uint32,
    float16,
    float32,
  };

  Order order = Order::rgba;
  Channel channel = Channel::unorm8;

  /// From the two enumerators' names, as in `rgba_unorm8`, in any letter case.
  static ImageFormat named(std::string_view name);
  std::string name() const;

  bool is_supported() const;
  /// The numbers in memory that make a pixel, and their type. A packed pixel is one number.
  std::uint32_t numbers_per_pixel() const;
  Scalar number_type() const;
  std::uint32_t pixel_size() const;

  bool operator==(const ImageFormat&) const = default;
};

struct ImageInfo {
  ImageKind kind = ImageKind::image_2d;
  ImageFormat format{};
  Size width{};
  Size height = 1;
  Size depth = 1;  ///< Slices, or the layers of any kind of array.
  /// Always filter in software, which gives the same result on every device. Texture hardware is
  /// faster, but has weights of 8 bits and keeps a second copy of the pixels.
  bool is_exact = false;
  /// For a view of a buffer, which otherwise has `is_exact`: texture hardware filters a 2-D image
  /// where it lies, if the image starts at a multiple of 512 bytes and its rows at multiples of 32.
  bool filters_in_place = false;
};

/// A box of an image's pixels. Layers count as `z`. A size that is left out reaches to the edge.
struct ImageRegion {
  Size x{}, y{}, z{};
  std::optional<Size> width{}, height{}, depth{};
};

/// How a region lies in host memory or a buffer, in bytes. 0 means no gaps.
struct Pitches {
  Size row{};
  Size slice{};
};

/// Pixels in a device's memory, for any parameter of its kind, whatever the access qualifier.
class KOINE_API Image {
 public:
  /// With undefined pixels.
  Image(const Queue& queue, const ImageInfo& info);

  /// A copy of these bytes, complete on return.
  template <std::ranges::contiguous_range Pixels>
  Image(const Queue& queue, const ImageInfo& info, const Pixels& pixels)
      : Image{holding(queue, info, std::as_bytes(std::span{pixels}))} {}

  /// A view of a buffer's bytes from its first on, with no copy. It has `is_exact`, unless it
  /// `filters_in_place`.
  Image(const Buffer<std::byte>& buffer, const ImageInfo& info, Size row_pitch = 0);

  const ImageInfo& info() const;
  Device device() const;
  bool operator==(const Image&) const = default;

  /// For Koine's own headers.
  friend const std::shared_ptr<detail::Resource>& resource_of(const Image& image) {
    return image.state_.shared();
  }

 private:
  friend detail::Internals;
  explicit Image(std::shared_ptr<detail::Resource> state) : state_{std::move(state)} {}

  static Image holding(const Queue& queue, const ImageInfo& info,
                       std::span<const std::byte> pixels);

  detail::Handle<detail::Resource> state_;
};

/// The argument for a `sampler_t` parameter.
struct Sampler {
  /// The enumerators have the values of OpenCL C's `CLK_` flags.
  enum class Addressing : std::uint8_t {
    none = 0,
    clamp_to_edge = 2,
    clamp = 4,   ///< To the border's colour.
    repeat = 6,  ///< This and the next need normalised coordinates.
    mirrored_repeat = 8,
  };
  enum class Filter : std::uint8_t { nearest = 0x10, linear = 0x20 };

  bool is_normalized = false;
  Addressing addressing = Addressing::clamp_to_edge;
  Filter filter = Filter::nearest;
};

}  // namespace koine
