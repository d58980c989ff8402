#include <list>

#include "fixtures.hpp"

namespace koine::conformance {
namespace {

struct Link {
  Link* next;
  int value;
};

Program list_program() {
  return build_fresh(R"(
    typedef struct Link { global struct Link* next; int value; } Link;
    // Doubles every value and turns the list around.
    kernel void reverse(global Link* global* head) {
      global Link* reversed = 0;
      for (global Link *link = *head, *next; link; link = next) {
        next = link->next;
        link->next = reversed;
        link->value *= 2;
        reversed = link;
      }
      *head = reversed;
    }
    global Link* global remembered;
    kernel void remember(global Link* link) { remembered = link; }
    kernel void bump(void) { remembered->value += 1; })");
}

constexpr const char* no_sharing = "the device has no shared virtual memory";

}  // namespace

TEST_SUITE("shared virtual memory") {
  TEST_CASE("a buffer over shared memory is that memory") {
    SKIP_UNLESS(device().info().sharing >= Sharing::fine, "no fine-grained shared memory");
    const SharedBuffer<int> shared{device(), std::vector{1, 2, 3}};
    const auto buffer = Buffer<int>::over(device(), shared);
    queue().launch(basic_kernel("add"), {3}, buffer, 10);
    queue().fill(buffer.slice(2), 7);
    queue().wait();
    CHECK(std::vector(shared.begin(), shared.end()) == std::vector{11, 12, 7});
    check_error(Error::Code::unsupported, {"aligned"},
                [&] { Buffer<int>::over(device(), std::span{shared}.subspan(1)); });
  }

  TEST_CASE("a kernel follows and changes pointers across allocations") {
    SKIP_UNLESS(device().info().sharing != Sharing::none, no_sharing);
    const Kernel reverse = list_program().kernel("reverse");
    const SharedBuffer<Link*> head{device(), 1};
    const SharedBuffer<Link> last{device(), 1};
    std::list<Link, SharedAllocator<Link>> links{device()};
    head[0] = last.data();
    for (int i = 1; i < 50; ++i) head[0] = &links.emplace_back(Link{head[0], i});

    const auto values = [&] {
      std::vector<int> found;
      for (const Link* link = head[0]; link != nullptr; link = link->next) {
        found.push_back(link->value);
      }
      return found;
    };
    std::vector<int> expected = values();
    for (int round = 0; round < 2; ++round) {
      queue().launch(reverse, {1}, head);
      queue().wait();
      std::ranges::reverse(expected);
      for (int& value : expected) value *= 2;
      CHECK(values() == expected);
      expected[0] = head[0]->value = 7;
    }
  }

  TEST_CASE("a vector is prefetched, used through inner pointers and waited for by any queue") {
    SKIP_UNLESS(device().info().sharing != Sharing::none, no_sharing);
    std::vector<int, SharedAllocator<int>> values(30000, 1, device());
    const Queue second{device()};
    queue().prefetch(values);
    queue().launch(basic_kernel("add"), {2}, values, 1);
    second.wait_for(queue().record());
    second.launch(basic_kernel("add"), {2}, &values[1], 10);
    second.prefetch(values, Location::host);
    second.record().wait();
    CHECK(std::vector(values.begin(), values.begin() + 4) == std::vector{2, 12, 11, 1});
  }

  TEST_CASE("a program's variable keeps an address from launch to launch") {
    SKIP_UNLESS(device().info().sharing != Sharing::none, no_sharing);
    const Program program = list_program();
    const SharedBuffer<Link> link{device(), 1};
    queue().launch(program.kernel("remember"), {1}, link);
    queue().wait();
    link[0].value = 41;
    queue().launch(program.kernel("bump"), {1});
    queue().wait();
    CHECK(link[0].value == 42);
  }

  TEST_CASE("a graph, an argument and a view keep their shared memory") {
    SKIP_UNLESS(device().info().sharing != Sharing::none, no_sharing);
    for (const int count : {64, 40'000}) {
      const Kernel add = basic_kernel("add");
      const auto dropped = [&] { return SharedBuffer<int>{device(), count}; };
      const Graph graph{device()};
      graph.launch(add, {64}, dropped(), 1);
      const Graph::Step changed = graph.launch(add, {32}, nullptr, 1);
      graph.set(changed, "values", dropped().data() + 32);
      const std::vector<Argument> arguments{dropped(), 1};
      const auto view = device().info().sharing >= Sharing::fine
                            ? Buffer<int>::over(device(), {dropped().data(), 64})
                            : Buffer<int>{queue(), 64};
      queue().wait();

      const std::array others{dropped(), dropped(), dropped(), dropped()};
      queue().run(graph);
      graph.set(changed, "values", dropped());
      queue().run(graph);
      queue().launch(add, {64}, arguments);
      queue().launch(add, {64}, view, 1);
      queue().wait();
      for (const auto& other : others) CHECK(std::ranges::count(other, 0) == count);
    }
  }

  TEST_CASE("shared buffers are made, zeroed and filled while kernels run") {
    SKIP_UNLESS(device().info().sharing != Sharing::none, no_sharing);
    const Kernel add = basic_kernel("add");
    std::vector<SharedBuffer<int>> kept;
    for (int i = 0; i < 100; ++i) {
      queue().launch(add, {2}, SharedBuffer<int>{device(), 2}, 9);
      kept.push_back(i % 2 == 0 ? SharedBuffer<int>{device(), 2}
                                : SharedBuffer<int>{device(), std::vector{i, i}});
      queue().launch(add, {1}, kept.back(), 1000);
    }
    queue().wait();
    for (int i = 0; i < 100; ++i) {
      const int first = i % 2 * i;
      CHECK(std::vector(kept[i].begin(), kept[i].end()) == std::vector{first + 1000, first});
    }
  }

  TEST_CASE("an address is followed when it comes as a number") {
    SKIP_UNLESS(device().info().sharing != Sharing::none, no_sharing);
    const SharedBuffer<int> value{device(), std::vector{41}};
    queue().launch(build("kernel void k(ulong at) { ++*(global int*)at; }").kernel("k"), {1},
                   reinterpret_cast<std::uintptr_t>(value.data()));
    queue().wait();
    CHECK(value[0] == 42);
  }

  TEST_CASE("every kind of atomic update reaches shared memory") {
    SKIP_UNLESS(device().info().sharing != Sharing::none, no_sharing);
    const Program program = build(R"(
      kernel void update(global int* words, global atomic_long* wide, global atomic_float* real) {
        const int id = get_global_id(0);
        atomic_and(words, ~(1 << id));
        atomic_or(words + 1, 1 << id);
        atomic_xor(words + 2, 3 << id);
        atomic_min(words + 3, -id);
        atomic_max((global uint*)words + 4, (uint)id);
        atomic_sub(words + 5, id);
        atomic_fetch_max(wide, (long)id << 40);
        atomic_fetch_or(wide + 1, 1L << (id + 40));
        atomic_fetch_add(real, 0.5f);
      })");
    const SharedBuffer<int> words{device(), std::vector{0xFFF, 0, 0, 0, 0, 0}};
    const SharedBuffer<std::int64_t> wide{device(), 2};
    const SharedBuffer<float> real{device(), 1};
    queue().launch(program.kernel("update"), {8}, words, wide, real);
    queue().wait();
    CHECK(std::vector(words.begin(), words.end()) == std::vector{0xF00, 0xFF, 0x101, -7, 7, -28});
    CHECK(wide[0] == std::int64_t{7} << 40);
    CHECK(wide[1] == std::int64_t{0xFF} << 40);
    CHECK(real[0] == 4);
  }

  TEST_CASE("what is not shared memory is refused by name") {
    check_error(Error::Code::invalid_argument, {"shared memory"},
                [] { queue().prefetch(std::vector{1}); });
    if (device().info().sharing != Sharing::none) return;
    check_error(Error::Code::unsupported, {"shared virtual memory"},
                [] { SharedBuffer<int>(device(), 1); });
  }
}

}  // namespace koine::conformance
