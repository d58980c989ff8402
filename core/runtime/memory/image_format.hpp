#pragma once

#include <array>
#include <cstddef>
#include <koine/image.hpp>
#include <vector>

#include "support/numbers.hpp"

namespace koine::detail {

/// The pixel that `write_image` would make of red, green, blue and alpha. Throws unless the numbers
/// are of the sort that the format takes.
std::vector<std::byte> encode_pixel(const ImageFormat& format, const std::array<Number, 4>& colour);

}  // namespace koine::detail
