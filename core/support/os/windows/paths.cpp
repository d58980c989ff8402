#include "support/os/paths.hpp"

#include <algorithm>

#include "support/os/windows/win32.hpp"

namespace koine::os {

std::filesystem::path path_of(std::string_view text) { return widened(text); }
std::string text_of(const std::filesystem::path& path) { return narrowed(path.native()); }

std::string portable_text_of(const std::filesystem::path& path) {
  std::string text = text_of(path);
  std::ranges::replace(text, '\\', '/');
  return text;
}

}  // namespace koine::os
