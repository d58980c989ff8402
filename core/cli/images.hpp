#pragma once

// Images and samplers on the command line.

#include <koine/koine.hpp>
#include <string>

#include "cli/elements.hpp"

namespace koine::cli {

/// `image:WxH:FORMAT` (zeroed), or `@FILE[:FORMAT]` for a .npy or PNG file; either may end in
/// `:exact`.
Image image_from_text(const Queue& queue, ImageKind kind, const std::string& text);

/// `sampler:` and any of the three settings' words, in any order.
Sampler sampler_from_text(const std::string& text);

/// The numbers in memory, by layer, row, column and channel.
Elements elements_of(const Queue& queue, const Image& image);

/// A 2-D image of 8-bit channels.
void check_suits_png(const Image& image);
void save_png(const Queue& queue, const Image& image, const std::string& path);

}  // namespace koine::cli
