// Pointers with no address space.

#include "example.hpp"

void run_example(const koine::Device& device, const std::vector<std::string>&) {
  const koine::Queue queue{device};
  const koine::Buffer<int> in{queue, {1, 2, 3}}, out{queue, 3};
  queue.launch(build_example(device, "generic_pointers.cl").kernel("sum_everywhere"),
               koine::Range{3}.local(3), in, out);

  const std::vector<int> sums = queue.read(out);
  std::cout << "global " << sums[0] << ", local " << sums[1] << ", private " << sums[2] << '\n';
  expect(sums == std::vector{6, 12, 600});
}
