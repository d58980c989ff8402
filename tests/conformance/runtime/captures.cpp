#include <numeric>
#include <random>
#include <thread>

#include "fixtures.hpp"

namespace koine::conformance {
namespace {

Kernel capture_kernel(std::string_view name) {
  return build(R"(
    kernel void paint(write_only image2d_t image, global const float* shade) {
      int x = get_global_id(0);
      write_imagef(image, (int2)(x, 0), (float4)(*shade + 2 * x));
    }
    kernel void look(read_only image2d_t image, sampler_t sampler, global float* seen) {
      *seen = read_imagef(image, sampler, (float2)(1.0f, 0.5f)).x;
    }
    kernel void tell(global const int* value) { printf("%d ", *value); }
#ifdef cl_khr_int64_base_atomics
    kernel void send(write_only pipe int out, global const int* value) { write_pipe(out, value); }
#endif
    kernel void spawn(global int* value) {
      enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1),
                     ^{ *value *= 2; });
    })")
      .kernel(name);
}

std::vector<unsigned> shuffled_numbers(std::size_t count, unsigned seed) {
  std::mt19937 dice{seed};
  std::vector<unsigned> numbers(count);
  for (unsigned& number : numbers) number = dice() % 100'000;
  return numbers;
}

}  // namespace

TEST_SUITE("graphs") {
  TEST_CASE("a capture runs nothing, and its graph runs on any queue with changed arguments") {
    const Kernel add = basic_kernel("add");
    const Buffer<int> values{queue(), {1, 2, 3, 4}};
    const Graph graph = queue().capture([&] {
      const Buffer<int> spare{queue(), 4, 100};
      queue().launch(add, {0}, spare, 1);
      queue().launch(add, {4}, values, 10);
      queue().copy(values.slice(0, 3), values.slice(1));
      queue().copy(spare.slice(0, 1), values.slice(0, 1));
    });
    CHECK(queue().read(values) == std::vector{1, 2, 3, 4});
    queue().run(graph);
    CHECK(queue().read(values) == std::vector{100, 11, 12, 13});

    const std::vector<Graph::Step> steps = graph.launches_of(add);
    REQUIRE(steps.size() == 2);
    CHECK(graph.launches_of(basic_kernel("churn")).empty());
    graph.set(steps[1], "amount", 1000);
    const Queue other{device()};
    other.run(graph);
    CHECK(other.read(values) == std::vector{100, 1100, 1011, 1012});
  }

  TEST_CASE("captured algorithms keep their scratch memory, and work on each run's data") {
    const std::size_t count = is_real_gpu() ? 1'000'003 : 9001;
    const Buffer<unsigned> keys{queue(), count}, sums{queue(), count}, total{queue(), 1};
    const Graph graph = queue().capture([&] {
      sort(queue(), keys);
      inclusive_scan(queue(), keys, sums);
      reduce(queue(), keys, total);
    });
    for (const unsigned seed : {1U, 2U}) {
      // Were the scratch memory back in the pool, this would be given it.
      const Buffer<unsigned> bystander{queue(), count, 7U};
      std::vector<unsigned> expected = shuffled_numbers(count, seed);
      queue().write(keys, expected);
      queue().run(graph);
      std::ranges::sort(expected);
      CHECK((queue().read(keys) == expected));
      std::inclusive_scan(expected.begin(), expected.end(), expected.begin());
      CHECK((queue().read(sums) == expected));
      CHECK(queue().read(total)[0] == expected.back());
      CHECK((queue().read(bystander) == std::vector(count, 7U)));
    }
  }

  TEST_CASE("a captured read of an image sees what each run has written, filled or copied") {
    const ImageInfo info{.format = ImageFormat::named("r_float32"), .width = 2, .height = 1};
    const Sampler linear{false, Sampler::Addressing::clamp_to_edge, Sampler::Filter::linear};
    const Sampler nearest{false, Sampler::Addressing::clamp_to_edge, Sampler::Filter::nearest};
    const Kernel look = capture_kernel("look");
    const Image image{queue(), info};
    const Buffer<float> shade{queue(), 1}, seen{queue(), 3};
    // Between the two pixels, a linear read gives their mean, and a nearest one the second.
    const Graph graph = queue().capture([&] {
      const Image first{queue(), info, std::vector{50.0F, 60.0F}};
      queue().launch(capture_kernel("paint"), {2}, image, shade);
      queue().launch(look, {1}, image, linear, seen.slice(0, 1));
      queue().fill(image, float4{30, 0, 0, 0}, {.width = 1});
      queue().launch(look, {1}, image, linear, seen.slice(1, 1));
      queue().copy(first, image);
      queue().launch(look, {1}, image, nearest, seen.slice(2, 1));
    });
    const auto seen_with = [&](float value) {
      queue().fill(shade, value);
      queue().run(graph);
      return queue().read(seen);
    };
    CHECK(seen_with(4) == std::vector<float>{5, 18, 60});
    CHECK(seen_with(8) == std::vector<float>{9, 20, 60});
    queue().launch(look, {1}, image, linear, seen);
    CHECK(queue().read(seen)[0] == 55);

    const std::vector<Graph::Step> looks = graph.launches_of(look);
    graph.set(looks.at(0), "sampler", nearest);
    graph.set(looks.at(2), "sampler", linear);
    CHECK(seen_with(2) == std::vector<float>{4, 17, 55});
    graph.set(looks.at(0), "image", Image{queue(), info, std::vector{0.0F, 70.0F}});
    CHECK(seen_with(2) == std::vector<float>{70, 17, 55});
  }

  TEST_CASE("a capture takes host copies, host functions, printing, pipes and enqueues") {
    SKIP_UNLESS(device().info().has_int64_atomics, "pipes need 64-bit atomics");
    const Buffer<int> value{queue(), 1};
    const Pipe<int> pipe{queue(), 4};
    std::vector host{0};
    const Graph graph = queue().capture([&] {
      queue().call([&host, runs = 0]() mutable { host[0] += ++runs; });
      queue().write_async(value, host);
      queue().launch(capture_kernel("spawn"), {1}, value);
      queue().launch(basic_kernel("add"), {1}, value, 1);
      queue().launch(capture_kernel("tell"), {1}, value);
      queue().launch(capture_kernel("send"), {1}, pipe, value);
      queue().read_async(value, host);
    });
    queue().wait();
    CHECK(host[0] == 0);
    std::string printed;
    queue().print_to([&](std::string_view text) { printed += text; });
    queue().run(graph);
    queue().run(graph);
    CHECK(queue().read(pipe) == std::vector{3, 11});
    CHECK(printed == "3 11 ");
    CHECK(host[0] == 11);
  }

  TEST_CASE("a captured graph keeps the pinned memory that it copies") {
    const Buffer<int> value{queue(), {0}};
    const Graph graph = queue().capture([&] {
      const PinnedBuffer<int> source{device(), 1};
      source[0] = 5;
      queue().write_async(value, source);
    });
    queue().wait();
    const PinnedBuffer<int> successor{device(), 1};
    queue().run(graph);
    CHECK(queue().read(value)[0] == 5);
  }

  TEST_CASE("what cannot be captured is refused, and leaves no trace in the graph") {
    const Buffer<int> value{queue(), {1}};
    const Image image{queue(), {.format = ImageFormat::named("r_int32"), .width = 1}};
    const Event before = queue().record();
    std::vector host{9};
    const Graph graph = queue().capture([&] {
      const auto refused = [](const char* words, const std::function<void()>& action) {
        check_error(Error::Code::unsupported, {words, "capture"}, action);
      };
      refused("wait for the queue", [] { queue().wait(); });
      refused("read", [&] { queue().read(value, host); });
      refused("write", [&] { queue().write(value, host); });
      refused("read", [&] { queue().read(image, host); });
      refused("write", [&] { queue().write(image, host); });
      refused("map", [&] { (void)queue().map(value); });
      refused("record", [] { (void)queue().record(); });
      refused("wait for an event", [&] { queue().wait_for(before); });
      queue().launch(basic_kernel("add"), {1}, value, 1);
    });
    queue().run(graph);
    CHECK(queue().read(value)[0] == 2);
    CHECK(host[0] == 9);
  }

  TEST_CASE("an exception ends a capture, drops its work and leaves the queue usable") {
    const Buffer<int> value{queue(), {1}};
    check_error(Error::Code::invalid_argument, {"'amount'"}, [&] {
      (void)queue().capture([&] {
        queue().launch(basic_kernel("add"), {1}, value, 100);
        queue().launch(basic_kernel("add"), {1}, value, 0.5);
      });
    });
    queue().launch(basic_kernel("add"), {1}, value, 1);
    CHECK(queue().read(value)[0] == 2);
  }

  TEST_CASE("captures nest, and take neither other threads' work nor other queues'") {
    const Kernel add = basic_kernel("add");
    const Queue& shared = queue();
    const Queue other{device()};
    const Buffer<int> captured{shared, {0}}, direct{shared, {0}};
    const Signal gate;
    shared.wait_for(gate.event());
    shared.call([&] { shared.launch(add, {1}, direct, 1); });
    const Event called = shared.record();
    const Graph outer = shared.capture([&] {
      const Graph inner = shared.capture([&] { shared.launch(add, {1}, captured, 1); });
      shared.run(inner);
      shared.run(inner);
      // This thread may be the one to call the function.
      gate.set();
      called.wait();
      std::jthread{[&] {
        shared.launch(add, {1}, direct, 10);
        shared.wait();
      }}.join();
      other.launch(add, {1}, direct, 100);
      other.wait();
    });
    CHECK(shared.read(direct)[0] == 111);
    shared.run(outer);
    CHECK(shared.read(captured)[0] == 2);
    CHECK(shared.read(direct)[0] == 111);
  }
}

}  // namespace koine::conformance
