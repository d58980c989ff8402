// The first step of a particle code, for `koine-bench first-results`. Its arguments are a back end
// and a device's number. It prints as build_client.cpp does.

#include <algorithm>
#include <iostream>
#include <numeric>

#include "harness/bench.hpp"

namespace koine::bench {
namespace {

void time_first_step(const Device& device) {
  constexpr std::uint32_t count = 1 << 20;
  std::vector<std::uint32_t> cell_of(count);
  for (std::uint32_t i = 0; i < count; ++i) cell_of[i] = i * 2654435761U >> 16;
  const Queue queue{device};
  const Buffer<std::uint32_t> cells{queue, cell_of};
  const Buffer<std::uint32_t> particles{queue, cell_of};
  const Buffer<std::uint32_t> starts{queue, count, 1};
  const Buffer<float> weights{queue, count, 1};
  const Buffer<float> speeds{queue, count, 2};
  queue.wait();

  float fastest = 0;
  const double seconds = seconds_of([&] {
    sort(queue, cells, particles);
    exclusive_scan(queue, starts, starts);
    inclusive_scan(queue, weights, weights);
    fastest = reduce(queue, speeds, Operator::maximum());
  });
  std::ranges::sort(cell_of);
  require(fastest == 2 && queue.read(particles) == cell_of &&
              queue.read(starts).back() == count - 1 && queue.read(weights).back() == count,
          "the particles' step");
  std::cout << device.name() << "\na particle code's first step : ms : " << seconds * 1e3 << '\n';
}

}  // namespace
}  // namespace koine::bench

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> words{argv + 1, argv + argc};
    koine::bench::time_first_step(koine::Device::select(words.at(0), words.at(1)));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
