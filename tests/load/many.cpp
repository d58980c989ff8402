#include "kernels.hpp"
#include "live_memory.hpp"
#include "support/checks.hpp"

namespace koine::testing {
namespace {

/// How much the heap has grown at its fullest, after the first tenth of `count` steps.
std::int64_t growth_over(int count, const std::function<void(int)>& step) {
  std::int64_t early = 0;
  std::int64_t late = 0;
  for (int i = 0; i < count; ++i) {
    step(i);
    std::int64_t& most = i < count / 10 ? early : late;
    most = std::max(most, live_bytes());
  }
  return late - early;
}

constexpr std::int64_t heap_slack = 64 << 10;

}  // namespace

TEST_SUITE("many") {
  TEST_CASE("a million launches with no wait keep the heap flat") {
    constexpr int count = 1'000'000;
    const Queue queue{Device::select()};
    const Kernel add = load_program(queue.device()).kernel("add");
    const Buffer<int> total{queue, {0}};
    CHECK(growth_over(count, [&](int) { queue.launch(add, {1}, total, 1); }) < heap_slack);
    CHECK(queue.read(total)[0] == count);
  }

  TEST_CASE("100,000 buffers, dropped while in use, keep the heap flat") {
    constexpr int count = 100'000;
    const Queue queue{Device::select()};
    const Kernel add = load_program(queue.device()).kernel("add");
    const Buffer<int> last{queue, {0}};
    CHECK(growth_over(count, [&](int i) {
            const Buffer<int> buffer{queue, 1 + i * 7919 % 5000};
            queue.fill(buffer.slice(0, 1), i);
            queue.launch(add, {1}, buffer, 1);
            if (i == count - 1) queue.copy(buffer.slice(0, 1), last);
          }) < heap_slack);
    CHECK(queue.read(last)[0] == count);
  }
}

TEST_SUITE("growth") {
  TEST_CASE("signals and the events behind them take memory in proportion") {
    const Queue queue{Device::select()};
    const Queue follower{queue.device()};
    const auto bytes_for = [&](int count) {
      const std::int64_t before = live_bytes();
      const std::vector<Signal> signals(count);
      for (const Signal& signal : signals) {
        queue.wait_for(signal.event());
        follower.wait_for(queue.record(Timing::off));
      }
      const std::int64_t taken = live_bytes() - before;
      for (const Signal& signal : signals) signal.set();
      follower.wait();
      return taken;
    };
    const std::int64_t few = bytes_for(500);
    CHECK(bytes_for(4000) < 10 * few);
  }

  TEST_CASE("a graph that is changed before each run keeps the heap bounded") {
    constexpr int count = 20'000;
    const Queue queue{Device::select()};
    const Buffer<int> total{queue, {0}};
    const Graph graph{queue.device()};
    const Graph::Step step =
        graph.launch(load_program(queue.device()).kernel("add"), {1}, total, 0);
    // HIP keeps 300 bytes of each change, so 6 MB of them all.
    CHECK(growth_over(count, [&](int i) {
            graph.set(step, "n", i);
            queue.run(graph);
            if (i % 100 == 0) queue.wait();
          }) < 2 << 20);
    CHECK(queue.read(total)[0] == count * (count - 1) / 2);
  }
}

}  // namespace koine::testing
