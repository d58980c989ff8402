#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

#include "harness/conformance.hpp"

namespace koine::conformance {
namespace {

using testing::check_error;

template <class T>
std::vector<T> random_integers(std::size_t count) {
  std::mt19937_64 engine{count};
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(engine());
  return values;
}

/// Nothing, less than a tile, and several tiles with a ragged end.
std::vector<std::size_t> algorithm_sizes() {
  return {0, 1, 1000,
          device().info().type == DeviceInfo::Type::gpu && !is_emulated() ? 1'200'001U : 17'001U};
}

/// `x -> scale * x + shift`. Composing these does not commute.
struct Affine {
  std::uint32_t scale;
  std::uint32_t shift;
  std::uint32_t steps;

  bool operator==(const Affine&) const = default;
};

Affine composed(Affine a, Affine b) {
  return {a.scale * b.scale, a.shift * b.scale + b.shift, a.steps + b.steps};
}

TEST_SUITE("algorithms") {
  TEST_CASE("sums and scans of a slice, in place too") {
    for (const std::size_t count : algorithm_sizes()) {
      CAPTURE(count);
      const auto values = random_integers<std::uint32_t>(count + 1);
      const Buffer<std::uint32_t> whole{queue(), values};
      for (const std::size_t first : {0U, 1U}) {
        const auto part = std::span{values}.subspan(first, count);
        CHECK(reduce(queue(), whole.slice(first, count)) == std::reduce(part.begin(), part.end()));
      }
      std::vector<std::uint32_t> expected = values;
      std::exclusive_scan(values.begin(), values.end() - 1, expected.begin(), 0U);
      exclusive_scan(queue(), whole.slice(0, count), whole.slice(0, count));
      CHECK(queue().read(whole) == expected);
    }
  }

  TEST_CASE("a user's type, operator and input expression, in order") {
    const Operator compose{
        .combine = "(Affine){a.scale * b.scale, a.shift * b.scale + b.shift, a.steps + b.steps}",
        .identity = "(Affine){1, 0, 0}",
        .input = "(Affine){x | 1, i, 1}",
        .type = "Affine",
        .declarations = "typedef struct { uint scale, shift, steps; } Affine;"};
    const auto seeds = random_integers<std::uint16_t>(algorithm_sizes().back());
    std::vector<Affine> expected;
    expected.reserve(seeds.size());
    for (std::uint32_t i = 0; i < seeds.size(); ++i) {
      expected.push_back(
          composed(i == 0 ? Affine{1, 0, 0} : expected.back(), {seeds[i] | 1U, i, 1}));
    }
    const Buffer<std::uint16_t> input{queue(), seeds};
    const Buffer<Affine> output{queue(), seeds.size()};
    inclusive_scan(queue(), input, output, compose);
    CHECK((queue().read(output) == expected));
    CHECK((reduce<Affine>(queue(), input, compose) == expected.back()));
  }

  TEST_CASE("the least of floats, and of none") {
    const Buffer<float> values{queue(), {3.0F, -2.5F, 7.0F}};
    CHECK(reduce(queue(), values, Operator::minimum()) == -2.5F);
    CHECK(reduce(queue(), values.slice(0, 0), Operator::minimum()) == INFINITY);
  }

  TEST_CASE("a sort of signed keys") {
    for (const std::size_t count : algorithm_sizes()) {
      auto keys = random_integers<std::int16_t>(count);
      const Buffer<std::int16_t> buffer{queue(), keys};
      sort(queue(), buffer);
      std::ranges::sort(keys);
      CHECK(queue().read(buffer) == keys);
    }
  }

  TEST_CASE("a sort of floats, descending") {
    const Buffer<float> keys{queue(), {1.5F, -INFINITY, 0.0F, -2.0F, 1e-40F, INFINITY, -1.0F}};
    sort(queue(), keys, {.is_descending = true});
    CHECK(queue().read(keys) == std::vector{INFINITY, 1.5F, 1e-40F, 0.0F, -1.0F, -2.0F, -INFINITY});
  }

  TEST_CASE("a sort of pairs by a user's key is stable") {
    const auto keys = random_integers<std::uint32_t>(algorithm_sizes().back());
    auto order = testing::counting<std::uint64_t>(keys.size());
    const Buffer<std::uint32_t> key_buffer{queue(), keys};
    const Buffer<std::uint64_t> values{queue(), order};
    sort<std::uint8_t>(queue(), key_buffer, values, {.key = "x % 251"});
    std::ranges::stable_sort(order, {}, [&](std::uint64_t i) { return keys[i] % 251; });
    CHECK(queue().read(values) == order);
    CHECK(std::ranges::equal(queue().read(key_buffer), order, {}, {},
                             [&](std::uint64_t i) { return keys[i]; }));
  }

  TEST_CASE("more than 2^32 elements") {
    constexpr std::uint64_t count = (std::uint64_t{1} << 32) + 1003;
    const DeviceInfo& info = device().info();
    SKIP_UNLESS(info.type == DeviceInfo::Type::gpu && !is_emulated() &&
                    info.max_buffer_size > count && info.memory_size > 4 * count,
                "it needs a GPU with 17 GB");
    const Buffer<std::uint8_t> bytes{queue(), count, 1};
    CHECK(reduce<std::uint64_t>(queue(), bytes) == count);
    inclusive_scan(queue(), bytes, bytes);
    CHECK(reduce<std::uint64_t>(queue(), bytes, {.input = "x == (uchar)(i + 1)"}) == count);
    sort(queue(), bytes);
    // Each value comes 2^24 + 3 times, and 1 to 235 once more.
    const Operator is_in_place{
        .input = "i - (x * 16777219UL + clamp(x - 1, 0, 235)) < 16777219UL + (x >= 1 && x <= 235)"};
    CHECK(reduce<std::uint64_t>(queue(), bytes, is_in_place) == count);
  }

  TEST_CASE("mistakes are named") {
    const Buffer<std::uint32_t> words{queue(), 8, 0};
    using enum Error::Code;
    check_error(invalid_argument, {"8", "7"},
                [&] { inclusive_scan(queue(), words, words.slice(1)); });
    check_error(invalid_argument, {"overlap"},
                [&] { inclusive_scan(queue(), words.slice(0, 7), words.slice(1)); });
    check_error(invalid_argument, {"Operator::type"},
                [&] { reduce(queue(), words.slice(2).as<Affine>()); });
    check_error(invalid_source, {"Operator::combine:1:5", "'c'"},
                [&] { reduce(queue(), words, {.combine = "a + c"}); });
    check_error(invalid_source, {"12 bytes"},
                [&] { reduce(queue(), words.slice(2).as<Affine>(), {.type = "uint"}); });
  }
}

}  // namespace
}  // namespace koine::conformance
