#include <future>
#include <random>
#include <thread>

#include "fixtures.hpp"

namespace koine::conformance {

TEST_SUITE("queues and events") {
  TEST_CASE("an event orders one queue after another, and tells the time") {
    SKIP_UNLESS(!is_llvmpipe(), "Mesa 22.3 has no clock");
    constexpr int rounds = 100000;
    const Queue second{device()};
    const Buffer<unsigned> value{queue(), {1}};
    const Event start = queue().record();
    queue().launch(basic_kernel("churn"), {1}, value, rounds);
    const Event end = queue().record();
    second.wait_for(end);
    second.launch(basic_kernel("churn"), {1}, value, 1);
    CHECK(second.read(value)[0] == churned(1, rounds + 1));
    CHECK(end.since(start).count() > 0);
    CHECK(end.is_complete());
  }

  TEST_CASE("a launch sees all that came before it, however closely it follows") {
    // Each work-item reads what one of the last groups has written, by any kind of pointer.
    const Program program = build(R"(
      #define STEP(name, From) kernel void name(From from, global uint* to) { \
        size_t i = get_global_id(0); to[i] = 3 * from[get_global_size(0) - 1 - i] + i; }
      STEP(plain, global const uint*)
      STEP(restricted, global const uint* restrict)
      STEP(fixed, constant uint*))");
    const std::array kernels{program.kernel("plain"), program.kernel("restricted"),
                             program.kernel("fixed")};
    const bool is_fast = is_real_gpu();
    const Queue other{device()};
    const int rounds = is_fast ? 2000 : 30;
    std::mt19937 dice{1};
    for (const unsigned size : {64U, is_fast ? 1U << 18 : 256U}) {
      std::vector<unsigned> expected(size, 1);
      Buffer<unsigned> from{queue(), expected}, to{queue(), size};
      for (int round = 0; round < rounds; ++round) {
        const unsigned way = dice() % 12;
        if (way == 0) {
          queue().copy(from, to);
          std::swap(from, to);
        }
        if (way == 1) queue().fill(to, 0U);
        if (way == 2) other.wait_for(queue().record(Timing::off));
        (way == 2 ? other : queue()).launch(kernels.at(way < 10 ? 0 : way - 9), {size}, from, to);
        if (way == 2) queue().wait_for(other.record(Timing::off));
        std::swap(from, to);
      }
      const std::vector<unsigned> result = queue().read(from);
      for (int round = 0; round < rounds; ++round) {
        std::ranges::reverse(expected);
        for (unsigned i = 0; i < size; ++i) expected[i] = 3 * expected[i] + i;
      }
      CHECK((result == expected));
    }
  }

  TEST_CASE("timing can begin behind work in flight, and an event can do without it") {
    SKIP_UNLESS(!is_llvmpipe(), "Mesa 22.3 has no clock");
    const int rounds = is_emulated() ? 1000 : 1'000'000;
    const Buffer<unsigned> value{queue(), {1U}};
    const auto before = std::chrono::steady_clock::now();
    queue().launch(basic_kernel("churn"), {1}, value, rounds);
    const Event untimed = queue().record(Timing::off);
    const Event timed = queue().record();
    queue().launch(basic_kernel("churn"), {1}, value, 1);
    CHECK(queue().read(value)[0] == churned(1, rounds + 1));
    CHECK(untimed.is_complete());
    // Loose enough for any machine, but not for another clock.
    constexpr std::chrono::seconds doubt{5};
    CHECK((timed.time() > before - doubt));
    CHECK((timed.time() < std::chrono::steady_clock::now() + doubt));
    check_error(Error::Code::invalid_argument, {"timing"}, [&] { timed.since(untimed); });
    check_error(Error::Code::invalid_argument, {"timing"}, [&] { untimed.time(); });
  }

  TEST_CASE("a signal holds one queue back while another goes on") {
    const Queue held{device()};
    const Signal signal;
    const Buffer<int> first{queue(), {1}};
    const Buffer<int> second{queue(), {0}};
    held.wait_for(signal.event());
    held.launch(basic_kernel("add"), {1}, first, 10);
    held.copy(first, second);
    const Event done = held.record();
    queue().write(first, std::vector{5});
    CHECK_FALSE(done.is_complete());
    queue().wait_for(done);
    queue().launch(basic_kernel("add"), {1}, second, 100);
    signal.set();
    CHECK(queue().read(second) == std::vector{115});
  }

  TEST_CASE("a queue can be dropped while a signal holds it back") {
    const Buffer<int> value{queue(), {1}};
    const Signal signal;
    std::optional<Queue> held{device()};
    held->wait_for(signal.event());
    held->launch(basic_kernel("add"), {1}, value, 1);
    const Event done = held->record();
    held.reset();
    signal.set();
    done.wait();
    CHECK(queue().read(value) == std::vector{2});
  }

  TEST_CASE("a queue can be dropped while a signal holds it back through others") {
    const Signal gate;
    const Queue first{device()};
    const Buffer<int> value{queue(), {1}};
    const Event before_gate = first.record();
    first.wait_for(gate.event());
    queue().wait_for(first.record());
    bool has_run = false;
    std::optional<Event> end;
    {
      const Queue held{device()};
      held.wait_for(queue().record());
      held.launch(basic_kernel("add"), {1}, value, 1);
      end = held.record();
      const Queue free{device()};
      free.wait_for(before_gate);
      free.call([&] { has_run = true; });
    }
    CHECK(has_run);
    gate.set();
    end->wait();
    CHECK(queue().read(value)[0] == 2);
  }

  TEST_CASE("an event orders a queue of another device") {
    SKIP_UNLESS(!other_devices().empty(), "there is no second device");
    for (const Device& other : other_devices()) {
      const Queue foreign{other};
      const Buffer<unsigned> value{queue(), {1}};
      const Buffer<unsigned> copy{foreign, 1};
      queue().launch(basic_kernel("churn"), {1}, value, 50000);
      foreign.wait_for(queue().record());
      foreign.copy(value, copy);
      CHECK(foreign.read(copy)[0] == churned(1, 50000));
    }
  }

  TEST_CASE("host functions run in order, and their failures come out of the next wait") {
    const Buffer<int> buffer{queue(), {1}};
    std::vector host{0};
    queue().read_async(buffer, host);
    queue().call([&] { host[0] *= 7; });
    queue().write_async(buffer, host);
    CHECK(queue().read(buffer) == std::vector{7});
    queue().call([own = queue()] { own.wait(); });
    check_error(Error::Code::invalid_argument, {"cannot wait"}, [] { queue().wait(); });
    CHECK_NOTHROW(queue().wait());
  }

  TEST_CASE("an event calls its functions when it is complete, with nobody waiting") {
    const Queue& own = queue();
    const Buffer<int> value{own, {1}};
    const Signal gate;
    const Event early = own.record();
    own.wait_for(gate.event());
    own.launch(basic_kernel("add"), {1}, value, 1);
    const Event late = own.record();

    std::vector<int> seen;
    const Signal early_done, late_done, signal_done;
    late.on_complete([&] { seen.push_back(own.read(value)[0]); });
    late.on_complete([&, late_done] {
      seen.push_back(late.is_complete() ? 3 : -1);
      late_done.set();
    });
    gate.event().on_complete([signal_done] { signal_done.set(); });
    early.on_complete([&, early_done] {
      seen.push_back(1);
      early_done.set();
    });
    early_done.event().wait();
    CHECK_FALSE(signal_done.event().is_complete());
    gate.set();
    late_done.event().wait();
    signal_done.event().wait();
    CHECK(seen == std::vector{1, 2, 3});
  }

  TEST_CASE("an event's function holds no work back, and learns of a failure by waiting") {
    const Buffer<int> value{queue(), {1}};
    const Signal release;
    queue().record().on_complete([held = release.event()] { held.wait(); });
    queue().launch(basic_kernel("add"), {1}, value, 1);
    CHECK(queue().read(value)[0] == 2);
    release.set();

    queue().call([] { throw Error{Error::Code::file, "lost"}; });
    const Event end = queue().record();
    const auto wait = std::make_shared<std::packaged_task<void()>>([end] { end.wait(); });
    std::future<void> outcome = wait->get_future();
    end.on_complete([wait] { (*wait)(); });
    check_error(Error::Code::file, {"lost"}, [&] { outcome.get(); });
    CHECK_NOTHROW(queue().wait());
    check_error(Error::Code::invalid_argument, {"empty"}, [&] { end.on_complete(nullptr); });
  }

  TEST_CASE("work in flight keeps its program and buffers alive") {
    const Buffer<int> out{queue(), 100};
    queue().launch(build_fresh("kernel void k(global int* out, global int* in) {"
                               "  out[get_global_id(0)] = in[get_global_id(0)]; }")
                       .kernel("k"),
                   {100}, out, Buffer<int>{queue(), counting<int>(100)});
    const Buffer<int> other{Queue{device()}, 100, -1};
    CHECK(queue().read(out) == counting<int>(100));
  }

  TEST_CASE("threads share a kernel and a queue, and each launch has its own arguments") {
    const Kernel add = basic_kernel("add");
    const Queue& shared = queue();
    std::vector<std::vector<int>> results(8);
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (int t = 0; t < 8; ++t) {
      threads.emplace_back([&, t] {
        const Queue own = t % 2 == 0 ? shared : Queue{device()};
        const Buffer<int> sum{own, 1, 0};
        for (int i = 0; i < 100; ++i) own.launch(add, {1}, sum, t);
        results[t] = own.read(sum);
      });
    }
    threads.clear();
    for (int t = 0; t < 8; ++t) CHECK(results[t] == std::vector{100 * t});
  }
}

TEST_SUITE("graphs") {
  TEST_CASE("a graph runs its steps in order, with the arguments it had at each run") {
    const Buffer<int> values{queue(), 5};
    const Buffer<int> sums{queue(), 5, 0};
    const Buffer<int> copy{queue(), 5};
    const Graph graph{device()};
    queue().run(graph);
    graph.fill(values, 1);
    graph.launch(basic_kernel("add"), {0}, values, 1000);
    graph.launch(basic_kernel("add"), Range{5}.local(2), values, 1);
    const Graph::Step step = graph.launch(basic_kernel("add"), Range{5}.local(2), sums, 10);
    graph.copy(values, copy);

    const Signal signal;
    queue().wait_for(signal.event());
    queue().run(graph);
    graph.set(step, "amount", 200);
    queue().run(graph);
    signal.set();
    CHECK(queue().read(sums) == std::vector(5, 210));
    CHECK(queue().read(copy) == std::vector(5, 2));

    graph.set(step, "values", values);
    queue().run(graph);
    CHECK(queue().read(copy) == std::vector(5, 202));
    graph.fill(copy.slice(4), 0);
    queue().run(graph);
    CHECK(queue().read(copy) == std::vector{202, 202, 202, 202, 0});
  }

  TEST_CASE("a graph checks what it is given") {
    const Graph graph{device()};
    const Graph::Step step = graph.launch(basic_kernel("add"), {1}, Buffer<int>{queue(), 1}, 1);
    check_error(Error::Code::invalid_argument, {"'size'"}, [&] { graph.set(step, "size", 1); });
    check_error(Error::Code::invalid_argument, {"'amount'"},
                [&] { graph.set(step, "amount", 0.5); });
    check_error(Error::Code::unsupported, {"graph", "takes a pipe"}, [&] {
      graph.launch(build("kernel void k(read_only pipe int p) {}").kernel("k"), {1},
                   Pipe<int>{queue(), 1});
    });
  }
}

}  // namespace koine::conformance
