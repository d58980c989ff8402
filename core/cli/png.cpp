#include "cli/png.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#include <stb/stb_image.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

#include <memory>

#include "cli/command.hpp"
#include "support/numbers.hpp"

namespace koine::cli {

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

NpyArray parse_png(std::string_view bytes) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
  int width = 0;
  int height = 0;
  int stored = 0;
  stbi_info_from_memory(data, size, &width, &height, &stored);
  const int channels = stored == 1 ? 1 : 4;
  const bool is_deep = stbi_is_16_bit_from_memory(data, size) != 0;
  const std::unique_ptr<void, decltype(&stbi_image_free)> pixels{
      is_deep ? static_cast<void*>(
                    stbi_load_16_from_memory(data, size, &width, &height, &stored, channels))
              : stbi_load_from_memory(data, size, &width, &height, &stored, channels),
      stbi_image_free};
  if (!pixels) throw DataError{formatted("it is no whole PNG picture ({})", stbi_failure_reason())};
  NpyArray array{is_deep ? Scalar::u16 : Scalar::u8,
                 {static_cast<std::uint64_t>(height), static_cast<std::uint64_t>(width)}};
  if (channels > 1) array.shape.push_back(channels);
  array.data.assign(static_cast<const char*>(pixels.get()),
                    count_of(array.shape) * size_of(array.scalar));
  return array;
}

std::string png_of(std::span<const std::byte> pixels, std::uint64_t width, std::uint64_t height,
                   std::uint64_t channels) {
  std::string file;
  const auto append = [](void* text, void* bytes, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), size);
  };
  if (pixels.size() > INT_MAX / 2 ||
      stbi_write_png_to_func(append, &file, static_cast<int>(width), static_cast<int>(height),
                             static_cast<int>(channels), pixels.data(), 0) == 0) {
    throw DataError{"the picture is too large for a PNG file; save it as .npy"};
  }
  return file;
}

}  // namespace koine::cli
