#pragma once

// Images and samplers as a kernel receives them. An image's pixels are an ordinary buffer.

#include <array>
#include <cstdint>

namespace koine::module {

/// A `uint8` to the kernel. A layer or slice is `height` rows, and unused sizes are 1.
struct ImageShape {
  std::uint32_t width = 1;
  std::uint32_t height = 1;
  std::uint32_t depth = 1;          ///< Slices, or the layers of either kind of array.
  std::uint32_t channel_order = 0;  ///< `CLK_RGBA` and so on.
  std::uint32_t channel_type = 0;   ///< `CLK_UNORM_INT8` and so on.
  std::uint32_t pixel_size = 0;     ///< In bytes.
  std::uint32_t row_pitch = 0;      ///< In bytes; a multiple of `pixel_size`.
  std::uint32_t unused = 0;
};

/// A sampler is a u32: OpenCL C's `CLK_` flags, and above them which of an image's textures reads
/// with those flags, from 1; 0 means none.
inline constexpr unsigned sampler_texture_shift = 8;
inline constexpr unsigned texture_count = 4;

/// A `ulong4` to the kernel: texture objects for the image and each sampler. Where one is 0, the
/// kernel samples the buffer itself. The first are for `Module::samplers`; the runtime numbers the
/// samplers that it passes as arguments after those.
using ImageTextures = std::array<std::uint64_t, texture_count>;

}  // namespace koine::module
