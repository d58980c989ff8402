// Squares an array.

#include "example.hpp"

void run_example(const koine::Device& device, const std::vector<std::string>&) {
  const koine::Queue queue{device};
  const koine::Buffer<float> values{queue, {1, 2, 3, 4, 5}};
  queue.launch(build_example(device, "square.cl").kernel("square"), {values.size()}, values);

  const std::vector<float> squares = queue.read(values);
  for (const float square : squares) std::cout << square << '\n';
  expect(squares == std::vector<float>{1, 4, 9, 16, 25});
}
