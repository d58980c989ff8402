#pragma once

#include <string>

#include "cli/npy.hpp"

namespace koine::cli {

bool is_png(std::string_view bytes);

/// Height x width for a grey picture, else height x width x 4; of 8 or 16 bits. Throws `DataError`.
NpyArray parse_png(std::string_view bytes);

/// The file's bytes, for 1 to 4 channels of 8 bits: grey, grey and alpha, RGB or RGBA.
std::string png_of(std::span<const std::byte> pixels, std::uint64_t width, std::uint64_t height,
                   std::uint64_t channels);

}  // namespace koine::cli
