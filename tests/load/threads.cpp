#include <latch>
#include <thread>

#include "kernels.hpp"
#include "support/checks.hpp"

namespace koine::testing {
namespace {

constexpr int thread_count = 16;
constexpr int thread_rounds = 12;

/// Gives what each thread threw.
std::vector<std::string> on_all_threads(const std::function<void(int)>& work) {
  std::vector<std::string> failures(thread_count);
  std::latch start{thread_count};
  {
    std::vector<std::jthread> threads;
    threads.reserve(thread_count);
    for (int number = 0; number < thread_count; ++number) {
      threads.emplace_back([&, number] {
        start.arrive_and_wait();
        try {
          work(number);
        } catch (const std::exception& error) {
          failures[number] = error.what();
        }
      });
    }
  }
  std::erase(failures, "");
  return failures;
}

void require_right(bool is_right, const char* what) {
  if (!is_right) throw std::runtime_error{what};
}

}  // namespace

TEST_SUITE("threads") {
  TEST_CASE("sixteen threads start the driver and build one program at once") {
    const auto failures = on_all_threads([](int number) {
      const Queue queue{Device::select()};
      const Buffer<int> value{queue, {1}};
      const Program program =
          Program::from_source(queue.device(), "kernel void k(global int* p, int n) { *p += n; }");
      queue.launch(program.kernel("k"), {1}, value, number);
      require_right(queue.read(value)[0] == 1 + number, "the sum");
    });
    CHECK(failures == std::vector<std::string>{});
  }

  TEST_CASE("sixteen threads each ask for one of a program's four kernels at once") {
    const Program program = Program::from_source(Device::select(), R"(
      #define KERNEL(n) kernel void k##n(global int* p) { *p += n; }
      KERNEL(0) KERNEL(1) KERNEL(2) KERNEL(3))");
    const auto failures = on_all_threads([&](int number) {
      const Queue queue{program.device()};
      const Buffer<int> value{queue, {1}};
      queue.launch(program.kernel("k" + std::to_string(number % 4)), {1}, value);
      require_right(queue.read(value)[0] == 1 + number % 4, "the sum");
    });
    CHECK(failures == std::vector<std::string>{});
  }

  TEST_CASE("sixteen threads launch a kernel while the optimiser builds and times it") {
    const Device device = Device::select();
    const Kernel add =
        Program::from_source(device,
                             "kernel void k(global int* p, int n) { p[get_global_id(0)] += n; }")
            .kernel("k");
    const auto failures = on_all_threads([&](int number) {
      const Queue queue{device};
      const Buffer<int> sums{queue, 4096, 0};
      for (int round = 1; round <= 20 * thread_rounds; ++round) {
        queue.launch(add, {sums.size()}, sums, number);
        require_right(queue.read(sums) == std::vector(sums.size(), round * number), "the sums");
      }
    });
    CHECK(failures == std::vector<std::string>{});
  }

  TEST_CASE("sixteen threads share a device, a program, its kernels, a queue and a graph") {
    const Device device = Device::select();
    const Program program = load_program(device);
    const Queue common{device};
    const Buffer<int> total{common, {0}};
    const Pipe<int> pipe{common, 1000};
    const Graph graph{device};
    const Graph::Step step = graph.launch(program.kernel("add"), {1}, total, 1);
    std::atomic<int> printed = 0;
    common.print_to([&](std::string_view text) { printed += static_cast<int>(text.size()); });

    const auto failures = on_all_threads([&](int number) {
      const Kernel add = program.kernel("add");
      for (int round = 0; round < thread_rounds; ++round) {
        const Queue own{device};
        const Buffer<int> values{own, 1 + number * round % 3, number};
        const PinnedBuffer<int> result{device, values.size()};
        const Signal gate;
        if (round % 3 == 0) own.wait_for(gate.event());
        own.launch(add, {1}, values, round);
        common.launch(add, {1}, total, 1);
        common.launch(program.kernel("say"), {1}, 5);
        common.launch(program.kernel("spawn"), {1}, total);
        graph.set(step, "n", 1);
        common.run(graph);
        own.wait_for(common.record());
        own.read_async(values, result);
        gate.set();
        own.launch(program.kernel("send"), {1}, pipe);
        own.record().wait();
        require_right(result[0] == number + round, "a thread's own buffer");
        if (round == number) device.trim();
      }
    });
    CHECK(failures == std::vector<std::string>{});
    constexpr int all_rounds = thread_count * thread_rounds;
    CHECK(common.read(total)[0] == 3 * all_rounds);
    CHECK(printed == all_rounds);
    CHECK(common.read(pipe) == std::vector(all_rounds, 1));
  }

  TEST_CASE("sixteen threads capture one queue, run their graphs on it and are called back") {
    const Device device = Device::select();
    const Program program = load_program(device);
    const Queue common{device};
    const Buffer<int> total{common, {0}};
    common.print_to([](std::string_view) {});
    const auto failures = on_all_threads([&](int) {
      for (int round = 0; round < thread_rounds; ++round) {
        const PinnedBuffer<int> seen{device, 1};
        const Graph graph = common.capture([&] {
          const Buffer<int> spare{common, 1, round};
          common.launch(program.kernel("add"), {1}, total, 1);
          common.launch(program.kernel("say"), {1}, 5);
          common.launch(program.kernel("add"), {1}, spare, 1);
          common.read_async(spare, seen);
        });
        common.run(graph);
        const Signal called;
        common.record(Timing::off).on_complete([called] { called.set(); });
        called.event().wait();
        require_right(seen[0] == round + 1, "a thread's own graph");
      }
    });
    CHECK(failures == std::vector<std::string>{});
    CHECK(common.read(total)[0] == thread_count * thread_rounds);
  }

  TEST_CASE("queues come and go while memory waits for all of them") {
    const Device device = Device::select();
    const auto failures = on_all_threads([&](int) {
      for (int round = 0; round < 50; ++round) {
        const Queue own{device};
        const PinnedBuffer<int> memory{device, 1};
      }
    });
    CHECK(failures == std::vector<std::string>{});
  }
}

}  // namespace koine::testing
