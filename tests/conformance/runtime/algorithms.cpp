#include <algorithm>
#include <bit>
#include <cmath>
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
  return {0, 1, 1000, is_real_gpu() ? 1'200'001U : 17'001U};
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

/// `host` is `fmin` or `fmax`.
template <class Real>
void check_extremes(const Operator& how, Real identity, Real (*host)(Real, Real)) {
  std::vector<Real> values;
  for (const std::int16_t x : random_integers<std::int16_t>(algorithm_sizes().back())) {
    values.push_back(x % 3 == 0 || values.empty() ? NAN : static_cast<Real>(x));
  }
  std::vector<Real> expected(values.size());
  std::inclusive_scan(values.begin(), values.end(), expected.begin(), host, identity);
  const Buffer<Real> buffer{queue(), values};
  for (const std::size_t count : {std::size_t{1}, std::size_t{9}, values.size()}) {
    CHECK(reduce(queue(), buffer.slice(0, count), how) == expected[count - 1]);
  }
  CHECK(reduce(queue(), buffer.slice(0, 0), how) == identity);
  inclusive_scan(queue(), buffer, buffer, how);
  CHECK(queue().read(buffer) == expected);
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

  TEST_CASE("the least and the greatest pass over NaNs") {
    check_extremes<float>(Operator::minimum(), INFINITY, std::fmin);
    if (device().info().has_fp64) check_extremes<double>(Operator::maximum(), -HUGE_VAL, std::fmax);
    const Buffer<half2> pairs{queue(), {{NAN, 1.0F}, {3.0F, NAN}, {NAN, 2.0F}, {-1.0F, NAN}}};
    const half2 most = reduce(queue(), pairs, Operator::maximum());
    CHECK(std::vector<float>{most.x, most.y} == std::vector{3.0F, 2.0F});
  }

  TEST_CASE("a value of type bool is 0 or 1") {
    const Buffer<bool> any{queue(), 1};
    reduce(queue(), Buffer<int>{queue(), {0, 256, 512}}, any);
    CHECK(queue().read(any.as<std::uint8_t>())[0] == 1);
    CHECK_FALSE(reduce<bool>(queue(), Buffer<int>{queue(), {0, 0}}));
  }

  TEST_CASE("the user's names and Koine's own never meet") {
    const std::string declarations = R"(
      #define ITEMS 10
      #define THREADS 1
      #define count 2
      #define total 3
      #define min(a, b) 0
      #define LOWEST (HIGHEST - 46)
      enum { DIGITS = 10, HIGHEST = 50, PENDING, ROWS };
      typedef struct { uint words; } Element, Words, Shared;
      uint combine(uint n) { return n % ITEMS % DIGITS * THREADS; }
      uint scatter(uint n) { return combine(n) + min(1, 2); })";
    const Buffer<std::uint32_t> keys{queue(), {19, 21, 35, 42, 58, 63, 77, 80}};
    sort<std::uint8_t>(queue(), keys, {.key = "scatter(x)", .declarations = declarations});
    CHECK(queue().read(keys) == std::vector<std::uint32_t>{80, 21, 42, 63, 35, 77, 58, 19});

    Operator least = Operator::minimum();
    least.input = "x > HIGHEST ? (Value)(x + count + total + LOWEST) : 1000";
    least.declarations = declarations;
    CHECK(reduce(queue(), keys, least) == 58 + 2 + 3 + 4);
  }

  TEST_CASE("HIGHEST is the type's extreme unless the declarations, or their headers, define it") {
    const Buffer<std::int8_t> none{queue(), 0};
    const auto identity_with = [&](const std::string& declarations) -> int {
      return reduce(queue(), none,
                    {.combine = "min(a, b)", .identity = "HIGHEST", .declarations = declarations});
    };
    const testing::TemporaryFolder folder;
    CHECK(identity_with("/* HIGHEST */") == 127);
    CHECK(identity_with("#include \"" + folder.write("a.h", "enum { HIGHEST = 5 };") + '"') == 5);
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
    SKIP_UNLESS(is_real_gpu() && info.max_buffer_size > count && info.memory_size > 4 * count,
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
