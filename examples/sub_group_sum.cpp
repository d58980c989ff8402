// Sums with one atomic operation for each sub-group.

#include "example.hpp"

void run_example(const koine::Device& device, const std::vector<std::string>&) {
  const koine::Queue queue{device};
  std::vector<int> numbers(1000);
  std::iota(numbers.begin(), numbers.end(), 1);
  const koine::Buffer<int> values{queue, numbers}, total{queue, 1, 0};
  queue.launch(build_example(device, "sub_group_sum.cl").kernel("sum"),
               koine::Range{numbers.size()}.local(128), values, total);

  const int sum = queue.read(total)[0];
  std::cout << "The sum is " << sum << '\n';
  expect(sum == 500500);
}
