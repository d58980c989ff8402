// Blurs a picture and halves its size, in linear light: blur_resize [OUT.png [IN.png]]

#include "cli/png.hpp"
#include "example.hpp"
#include "support/os/files.hpp"

namespace {

/// Black and white pixels in turn.
koine::cli::NpyArray chequerboard() {
  constexpr std::size_t side = 64;
  koine::cli::NpyArray picture{koine::Scalar::u8, {side, side, 4}, {}};
  for (std::size_t i = 0; i < side * side; ++i) {
    picture.data.append(3, (i + i / side) % 2 == 0 ? '\0' : '\xFF') += '\xFF';
  }
  return picture;
}

}  // namespace

void run_example(const koine::Device& device, const std::vector<std::string>& words) {
  const koine::Queue queue{device};
  const auto picture =
      words.size() > 1 ? koine::cli::parse_png(koine::os::read_file(words[1])) : chequerboard();
  const auto format = koine::ImageFormat::named("srgba_unorm8");
  const std::uint64_t width = (picture.shape[1] + 1) / 2, height = (picture.shape[0] + 1) / 2;
  const koine::Image in{queue,
                        {.format = format, .width = picture.shape[1], .height = picture.shape[0]},
                        picture.data};
  const koine::Image out{queue, {.format = format, .width = width, .height = height}};
  queue.launch(build_example(device, "blur_resize.cl").kernel("blur_and_resize"), {width, height},
               in, out);

  const auto pixels = queue.read<std::byte>(out);
  const std::string path = words.empty() ? "blurred.png" : words[0];
  koine::os::replace_file(path, {koine::cli::png_of(pixels, width, height, 4)});
  std::cout << "Wrote " << path << '\n';
  // Half of white's light is 188 in sRGB, not 128.
  if (words.size() < 2) expect(std::abs(std::to_integer<int>(pixels[4 * (width + 1)]) - 188) <= 1);
}
