// Gives each work-item a different value: by its id, and by an atomic counter.

#include "example.hpp"

void run_example(const koine::Device& device, const std::vector<std::string>&) {
  const koine::Queue queue{device};
  const int n = 1000;
  const koine::Buffer<int> ids{queue, n}, tickets{queue, n}, counter{queue, 1, 0};
  queue.launch(build_example(device, "tickets.cl").kernel("take_tickets"), {n}, ids, tickets,
               counter);

  std::cout << queue.read(counter)[0] << " tickets were taken\n";
  expect(std::ranges::is_permutation(queue.read(tickets), queue.read(ids)));
}
