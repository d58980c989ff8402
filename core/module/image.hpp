#pragma once

// Images and samplers as a kernel receives them. An image's pixels are an ordinary buffer.

#include "module/layout.hpp"

#ifdef __cplusplus
namespace koine::module {
#endif

/// A `uint8` to the kernel. A layer or slice is `height` rows, and unused sizes are 1.
KOINE_STRUCT(ImageShape) {
  uint32_t width;
  uint32_t height;
  uint32_t depth;          ///< Slices, or the layers of either kind of array.
  uint32_t channel_order;  ///< `CLK_RGBA` and so on.
  uint32_t channel_type;   ///< `CLK_UNORM_INT8` and so on.
  uint32_t pixel_size;     ///< In bytes.
  uint32_t row_pitch;      ///< In bytes; a multiple of `pixel_size`.
  /// A texture object that reads the nearest pixel where it lies, or 0. Only a variant that was
  /// built for images with one uses it, and sets `known_texture` here to say so.
  uint32_t point_texture;
};

KOINE_CONSTANT(unsigned, known_texture, 1U << 31);

/// A sampler is a u32: OpenCL C's `CLK_` flags, and above them which of an image's textures reads
/// with those flags, from 1; 0 means none.
KOINE_CONSTANT(unsigned, sampler_texture_shift, 8);
KOINE_CONSTANT(unsigned, texture_count, 4);

#ifdef __cplusplus
/// A `ulong4` to the kernel: texture objects for the image and each sampler. Where one is 0, the
/// kernel samples the buffer itself. The first are for `Module::samplers`; the runtime numbers the
/// samplers that it passes as arguments after those.
using ImageTextures = std::array<uint64_t, texture_count>;

}  // namespace koine::module
#endif
