#include <cstring>

#include "fixtures.hpp"

namespace koine::conformance {
namespace {

/// The host's reference for a pitched copy.
void copy_box(const std::vector<int>& source, std::vector<int>& target, const CopyBox& box) {
  for (std::size_t z = 0; z < box.depth; ++z) {
    for (std::size_t y = 0; y < box.height; ++y) {
      const auto row = [&](const CopyBox::Side& side) {
        return side.offset + z * side.slice_pitch + y * side.row_pitch;
      };
      std::copy_n(&source[row(box.source)], box.width, &target[row(box.target)]);
    }
  }
}

template <class T>
void check_fill(const T& value, std::size_t skipped_bytes) {
  constexpr std::size_t count = 1001;
  const Buffer<std::byte> bytes{queue(), count * sizeof(T) + 16, std::byte{0xAB}};
  queue().fill(bytes.slice(skipped_bytes, count * sizeof(T)).template as<T>(), value);
  std::vector expected(bytes.size(), std::byte{0xAB});
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&expected[skipped_bytes + i * sizeof(T)], &value, sizeof(T));
  }
  CHECK(std::ranges::equal(queue().read(bytes), expected));
}

}  // namespace

TEST_SUITE("buffers") {
  TEST_CASE("a slice at any element is read, written and passed to kernels") {
    const Buffer<int> buffer{queue(), counting<int>(8)};
    queue().write(buffer.slice(1, 2), std::vector{10, 20});
    queue().launch(basic_kernel("add"), {2}, buffer.slice(3).slice(2), 100);
    CHECK(queue().read(buffer) == std::vector{0, 10, 20, 3, 4, 105, 106, 7});
    CHECK(queue().read(buffer.slice(7)) == std::vector{7});
    CHECK(queue().read(buffer.slice(1, 1).as<short>()) == std::vector<short>{10, 0});
    CHECK(queue().read(buffer.slice(8)).empty());
  }

  TEST_CASE("any pattern fills any slice") {
    check_fill<char>(7, 3);
    check_fill<short>(0x1234, 1);
    check_fill<float>(1.5F, 4);
    check_fill<double>(-0.1, 8);
    check_fill(std::array<char, 3>{1, 2, 3}, 5);
    check_fill(int4{1, 2, 3, 4}, 0);
  }

  TEST_CASE("copies may overlap") {
    const Buffer<int> buffer{queue(), counting<int>(6)};
    queue().copy(buffer.slice(0, 4), buffer.slice(2, 4));
    CHECK(queue().read(buffer) == std::vector{0, 1, 0, 1, 2, 3});
  }

  TEST_CASE("boxes are read, written and copied") {
    const auto values = counting<int>(400);
    for (const CopyBox& box :
         {CopyBox{3, 4, 2, {7, 10, 55}, {2, 5, 31}}, CopyBox{4, 3, 5, {0, 4, 12}, {1, 4, 13}},
          CopyBox{1, 1, 9, {399 - 8 * 40, 1, 40}, {3, 2, 2}}}) {
      std::vector expected(400, -1);
      copy_box(values, expected, box);
      const Buffer<int> source{queue(), values};
      const Buffer<int> copied{queue(), 400, -1};
      const Buffer<int> written{queue(), 400, -1};
      std::vector read(400, -1);
      queue().copy(source, copied, box);
      queue().write(written, values, box);
      queue().read(source, read, box);
      CHECK(queue().read(copied) == expected);
      CHECK(queue().read(written) == expected);
      CHECK(read == expected);

      expected = values;
      copy_box(values, expected, box);
      queue().copy(source, source, box);
      CHECK(queue().read(source) == expected);
    }
  }

  TEST_CASE("large copies arrive whole") {
    const auto values = counting<int>((5 << 20) + 13);
    const Buffer<int> buffer{queue(), values.size() + 1};
    std::vector<int> back(values.size());
    queue().write_async(buffer.slice(1), values);
    queue().launch(basic_kernel("add"), {1}, buffer.slice(1), 5);
    queue().read_async(buffer.slice(1), back);
    queue().record().wait();
    back[0] -= 5;
    CHECK(std::ranges::equal(back, values));
  }

  TEST_CASE("offsets beyond 4 GiB reach their bytes") {
    constexpr std::uint64_t far = (1ULL << 30) + 101;
    SKIP_UNLESS(device().info().max_buffer_size > 5 * far, "the device has too little memory");
    const Buffer<int> buffer{queue(), far + 8};
    const Buffer<int> end = buffer.slice(far);
    queue().write(buffer.slice(101, 8), counting<int>(8, 50));
    queue().fill(end, 1);
    queue().fill(end.slice(7).as<char>(), 0);
    queue().launch(basic_kernel("add"), {1}, end, 1);
    queue().write(end, std::vector{3, 4}, CopyBox{.width = 1, .height = 2, .target = {1, 2}});
    queue().copy(buffer, end, CopyBox{1, 2, 1, {101, 2}, {4, 2}});
    CHECK(queue().read(end) == std::vector{2, 3, 1, 4, 50, 1, 52, 0});
    std::vector<int> ends(2);
    queue().read(buffer, ends, CopyBox{.width = 1, .height = 2, .source = {101, far - 101}});
    CHECK(ends == std::vector{50, 2});
  }

  TEST_CASE("pinned memory takes asynchronous copies") {
    const PinnedBuffer<int> host{device(), counting<int>(1000)};
    const Buffer<int> buffer{queue(), 1000};
    queue().write_async(buffer, PinnedBuffer<int>{device(), host});
    queue().launch(basic_kernel("add"), {1000}, buffer, 1);
    queue().read_async(buffer, host);
    queue().wait();
    CHECK(std::ranges::equal(host, counting<int>(1000, 1)));
  }

  TEST_CASE("a map shows earlier work, and later work sees what was written") {
    const Buffer<int> buffer{queue(), counting<int>(4)};
    queue().launch(basic_kernel("add"), {4}, buffer, 1);
    {
      const Mapping<int> mapped = queue().map(buffer.slice(1, 2));
      CHECK(std::ranges::equal(mapped, std::vector{2, 3}));
      mapped[1] = 30;
    }
    queue().map(buffer.slice(3), Access::write)[0] = 40;
    CHECK(queue().read(buffer) == std::vector{1, 2, 30, 40});
  }

  TEST_CASE("memory is reused in order with the queues that used it") {
    const Queue other{device()};
    for (int round = 0; round < 5; ++round) {
      queue().launch(basic_kernel("churn"), {64}, Buffer<unsigned>{queue(), 64, 1U}, 20000);
      const Buffer<unsigned> reused{queue(), 64};
      other.fill(reused, 9U);
      other.wait();
      queue().wait();
      CHECK(other.read(reused) == std::vector(64, 9U));
    }
  }

  TEST_CASE("buffers are copied to and from other devices, and refused elsewhere") {
    SKIP_UNLESS(!other_devices().empty(), "there is no second device");
    for (const Device& other : other_devices()) {
      const Buffer<int> own{queue(), counting<int>(6)};
      const Buffer<int> foreign{other, 6};
      queue().copy(own, foreign);
      queue().copy(foreign, own, CopyBox{.width = 1, .height = 2, .source = {2, 3}});
      CHECK(queue().read(own) == std::vector{2, 5, 2, 3, 4, 5});
      CHECK(Queue{other}.read(foreign) == counting<int>(6));
      check_error(Error::Code::invalid_argument, {"'values'", "another device"},
                  [&] { queue().launch(basic_kernel("add"), {6}, foreign, 1); });
      check_error(Error::Code::invalid_argument, {"another device"},
                  [&] { queue().read(foreign); });
    }
  }

  TEST_CASE("a box is copied to and from other devices") {
    for (const Device& other : other_devices()) {
      const Queue far_queue{other};
      const Buffer<int> far{far_queue, std::vector(6, 0)};
      const Buffer<int> near{queue(), counting<int>(6)};
      const CopyBox columns{.width = 2, .height = 2, .source = {1, 3}, .target = {0, 3}};
      queue().copy(near, far, columns);
      queue().copy(far, near, columns);
      CHECK(queue().read(near) == std::vector{2, 0, 2, 5, 0, 5});
    }
  }

  TEST_CASE("buffers and pipes of bool are read as vectors") {
    const std::vector values{true, false, true};
    CHECK((queue().read(Buffer<bool>{queue(), values}) == values));
    const Pipe<bool> pipe{queue(), 4};
    queue().write(pipe, std::array{true, false, true});
    CHECK((queue().read(pipe) == values));
  }

  TEST_CASE("what lies outside a buffer or the memory is refused, and the device goes on") {
    using enum Error::Code;
    const Buffer<int> buffer{queue(), counting<int>(10)};
    check_error(out_of_range, {"8", "3", "10"}, [&] { buffer.slice(8, 3); });
    check_error(out_of_range, {"outside"}, [&] { buffer.slice(2, UINT64_MAX); });
    check_error(out_of_range, {"negative"}, [&] { buffer.slice(-1); });
    check_error(out_of_range, {"11", "10"}, [&] { queue().write(buffer, counting<int>(11)); });
    check_error(out_of_range, {"box", "target"}, [&] {
      queue().copy(buffer, buffer, CopyBox{.width = 2, .height = 2, .target = {0, UINT64_MAX / 2}});
    });
    check_error(invalid_argument, {"whole number"}, [&] { buffer.as<float4>(); });
    check_error(out_of_memory, {"bytes"}, [&] { Buffer<char>(queue(), 1ULL << 50); });
    check_error(out_of_memory, {"elements"}, [&] { Buffer<double>(queue(), 1ULL << 62); });
    CHECK(queue().read(buffer) == counting<int>(10));
  }
}

}  // namespace koine::conformance
