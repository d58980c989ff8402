// A producer that filters, and a consumer, joined by a pipe.

#include "example.hpp"

void run_example(const koine::Device& device, const std::vector<std::string>&) {
  const koine::Queue queue{device};
  const koine::Program program = build_example(device, "primes_pipe.cl");
  const koine::Pipe<int> primes{queue, 1000};
  const koine::Buffer<int> sum{queue, 1, 0};
  queue.launch(program.kernel("keep_primes"), koine::Range{998}.offset(2), primes);
  queue.launch(program.kernel("add_up"), {64}, primes, sum);

  const int total = queue.read(sum)[0];
  std::cout << "The primes below 1000 add up to " << total << '\n';
  expect(total == 76127);
}
