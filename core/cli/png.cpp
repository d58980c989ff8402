#include "cli/png.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <csetjmp>

#include "cli/command.hpp"
#include "support/numbers.hpp"

namespace koine::cli {
namespace {

/// libpng's state for reading one file. It checks every chunk's CRC and the pixels' Adler-32.
class PngReader {
 public:
  explicit PngReader(std::string_view file) : size_{file.size()}, rest_{file} {}
  PngReader(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  NpyArray read() {
    if (info_ == nullptr) throw std::bad_alloc{};
    guarded([this] { read_header(); });
    NpyArray array{png_get_bit_depth(png_, info_) == 16 ? Scalar::u16 : Scalar::u8,
                   {png_get_image_height(png_, info_), png_get_image_width(png_, info_)}};
    if (png_get_channels(png_, info_) > 1) array.shape.push_back(4);
    array.data.resize(count_of(array.shape) * size_of(array.scalar));
    std::vector<png_bytep> rows(array.shape[0]);
    for (std::size_t y = 0; y < rows.size(); ++y) {
      rows[y] = reinterpret_cast<png_bytep>(&array.data[y * png_get_rowbytes(png_, info_)]);
    }
    guarded([&] {
      png_read_image(png_, rows.data());
      png_read_end(png_, info_);
    });
    if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) apply_palette(array);
    return array;
  }

 private:
  [[noreturn]] static void refuse(std::string_view reason) {
    throw DataError{formatted("it is no whole PNG picture ({})", reason)};
  }

  /// libpng leaves `calls` by a long jump, so that must own nothing.
  template <class Calls>
  void guarded(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) refuse(problem_);
    calls();
  }

  static void on_error(png_structp png, png_const_charp problem) {
    static_cast<PngReader*>(png_get_error_ptr(png))->problem_ = problem;
    png_longjmp(png, 1);
  }

  static void supply(png_structp png, png_bytep target, std::size_t size) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (size > rest.size()) png_error(png, "it is cut short");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(target), size));
  }

  void read_header() {
    png_set_read_fn(png_, this, supply);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_crc_action(png_, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_benign_errors(png_, 0);
    // Colour profiles and comments change no pixel here, and many files have faulty ones.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png_, info_);
    constexpr std::uint64_t best_compression = 1032;
    if (png_get_rowbytes(png_, info_) >
        best_compression * size_ / png_get_image_height(png_, info_)) {
      png_error(png_, "it is too short for its width and height");
    }

    const int type = png_get_color_type(png_, info_);
    if (type == PNG_COLOR_TYPE_PALETTE) {
      png_set_packing(png_);
    } else if (type == PNG_COLOR_TYPE_GRAY) {
      png_set_expand_gray_1_2_4_to_8(png_);
    } else {
      png_set_tRNS_to_alpha(png_);
      png_set_gray_to_rgb(png_);
      png_set_add_alpha(png_, 0xFFFF, PNG_FILLER_AFTER);
    }
    png_set_swap(png_);
    png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
  }

  /// libpng would make black of an index that the palette lacks.
  void apply_palette(NpyArray& array) const {
    png_colorp colours = nullptr;
    png_bytep alphas = nullptr;
    int colour_count = 0;
    int alpha_count = 0;
    png_get_PLTE(png_, info_, &colours, &colour_count);
    png_get_tRNS(png_, info_, &alphas, &alpha_count, nullptr);
    array.shape.push_back(4);
    for (const unsigned char index : std::exchange(array.data, {})) {
      if (index >= colour_count) refuse("a pixel's colour is not in the palette");
      const auto [red, green, blue] = colours[index];
      const std::array pixel{red, green, blue, index < alpha_count ? alphas[index] : png_byte{255}};
      array.data.append(pixel.begin(), pixel.end());
    }
  }

  std::size_t size_;
  std::string_view rest_;
  std::string problem_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                            [](png_structp, png_const_charp) {});
  png_infop info_ = png_create_info_struct(png_);
};

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

NpyArray parse_png(std::string_view bytes) { return PngReader{bytes}.read(); }

std::string png_of(std::span<const std::byte> pixels, std::uint64_t width, std::uint64_t height,
                   std::uint64_t channels) {
  constexpr std::array<png_uint_32, 4> formats{PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB,
                                               PNG_FORMAT_RGBA};
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width),
                  .height = static_cast<png_uint_32>(height),
                  .format = formats.at(channels - 1)};
  const bool fits = pixels.size() <= INT32_MAX / 2;
  png_alloc_size_t size = fits ? PNG_IMAGE_PNG_SIZE_MAX(image) : 0;
  std::string file(size, '\0');
  if (!fits ||
      png_image_write_to_memory(&image, file.data(), &size, 0, pixels.data(), 0, nullptr) == 0) {
    throw DataError{"the picture is too large for a PNG file; save it as .npy"};
  }
  file.resize(size);
  return file;
}

}  // namespace koine::cli
