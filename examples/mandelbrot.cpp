// The Mandelbrot set, refined where it has detail by device-side enqueue: mandelbrot [OUT.png]

#include "cli/png.hpp"
#include "example.hpp"
#include "support/os/files.hpp"

void run_example(const koine::Device& device, const std::vector<std::string>& words) {
  const koine::Queue queue{device};
  constexpr std::size_t side = 512, squares = 4;
  const koine::Buffer<std::uint8_t> picture{queue, side * side, 128};
  queue.launch(build_example(device, "mandelbrot.cl").kernel("refine"), {squares, squares}, picture,
               side, side / squares);

  const std::vector<std::uint8_t> shades = queue.read(picture);
  const std::string path = words.empty() ? "mandelbrot.png" : words[0];
  koine::os::replace_file(path,
                          {koine::cli::png_of(std::as_bytes(std::span{shades}), side, side, 1)});
  std::cout << "Wrote " << path << '\n';
  // The set's area is about 1.51, of the picture's 9.
  const double area = 9.0 * static_cast<double>(std::ranges::count(shades, 0)) / (side * side);
  expect(area > 1.48 && area < 1.56);
}
