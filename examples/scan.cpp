// Running sums of any length, by work-group collectives.

#include "example.hpp"

namespace {

void scan(const koine::Queue& queue, const koine::Program& program,
          const koine::Buffer<int>& values) {
  constexpr std::size_t group = 128;
  const koine::Range range = koine::Range{values.size()}.local(group);
  const koine::Buffer<int> totals{queue, (values.size() + group - 1) / group};
  queue.launch(program.kernel("scan_groups"), range, values, totals);
  if (totals.size() == 1) return;
  scan(queue, program, totals);
  queue.launch(program.kernel("add_earlier_groups"), range, values, totals);
}

}  // namespace

void run_example(const koine::Device& device, const std::vector<std::string>&) {
  const koine::Queue queue{device};
  std::vector<int> numbers(50000);
  std::iota(numbers.begin(), numbers.end(), 1);
  const koine::Buffer<int> values{queue, numbers};
  scan(queue, build_example(device, "scan.cl"), values);

  const std::vector<int> sums = queue.read(values);
  std::cout << "The last sum is " << sums.back() << '\n';
  std::inclusive_scan(numbers.begin(), numbers.end(), numbers.begin());
  expect(sums == numbers);
}
