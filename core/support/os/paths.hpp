#pragma once

// Koine keeps paths as text, in UTF-8 on Windows and as the bytes that they are elsewhere. Convert
// only with these: `std::filesystem::path`'s own conversions use Windows's legacy code page.

#include <filesystem>
#include <string>
#include <string_view>

namespace koine::os {

std::filesystem::path path_of(std::string_view text);
std::string text_of(const std::filesystem::path& path);

/// With forward slashes, for a path that a .kbin file may take to another system.
std::string portable_text_of(const std::filesystem::path& path);

}  // namespace koine::os
