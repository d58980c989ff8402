// Counts letters with C11 atomics.

#include "example.hpp"

void run_example(const koine::Device& device, const std::vector<std::string>&) {
  const koine::Queue queue{device};
  const std::string_view text = "one kernel, written once, for every device";
  const koine::Buffer<char> letters{queue, text};
  const koine::Buffer<unsigned> bins{queue, 256, 0};
  queue.launch(build_example(device, "histogram.cl").kernel("histogram"), {text.size()},
               letters.as<unsigned char>(), bins);

  const unsigned count = queue.read(bins)['e'];
  std::cout << "The text has " << count << " times the letter e\n";
  expect(count == std::ranges::count(text, 'e'));
}
