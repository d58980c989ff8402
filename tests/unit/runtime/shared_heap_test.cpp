// The work that shared memory costs a driver which takes turns with the host, as NVIDIA's OpenCL
// does.

#include <doctest/doctest.h>

#include <koine/koine.hpp>

#include "idle_device.hpp"

namespace koine::testing {

TEST_CASE("a launch's work hardly grows with the number of shared buffers") {
  IdleDevice& driver = *IdleDevice::make(backend_names().front());
  driver.info.sharing = Sharing::coarse;
  driver.traits.lists_shared_memory = driver.traits.maps_shared_memory = true;
  const Device device = driver.handle();
  const Queue queue{device};
  const Kernel kernel =
      Program::from_source(device, "kernel void k(global int* p, ulong n) { *p = n; }").kernel("k");
  const auto work_of = [&](const std::function<void()>& launches) {
    const std::size_t before = driver.regions_handled;
    launches();
    queue.wait();
    return driver.regions_handled - before;
  };

  std::vector<SharedBuffer<int>> buffers;
  while (buffers.size() < 10'000) buffers.emplace_back(device, 100);
  const Buffer<int> plain{queue, 1};
  CHECK(work_of([&] { queue.launch(kernel, {1}, plain, 7); }) == 0);
  const auto address = reinterpret_cast<std::uintptr_t>(buffers[0].data());
  CHECK(work_of([&] { queue.launch(kernel, {1}, plain, address); }) > 0);
  CHECK(work_of([&] { queue.launch(kernel, {1}, buffers[0], 7); }) < 50);

  constexpr std::size_t rounds = 2000;
  const std::size_t work = work_of([&] {
    for (std::size_t i = 0; i < rounds; ++i) {
      queue.launch(kernel, {1}, buffers.emplace_back(device, 100), 7);
    }
  });
  CHECK(work < 250 * rounds);
}

}  // namespace koine::testing
