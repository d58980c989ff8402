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

constexpr const char* affine_combine =
    "(Affine){a.scale * b.scale, a.shift * b.scale + b.shift, a.steps + b.steps}";
constexpr const char* affine_declaration = "typedef struct { uint scale, shift, steps; } Affine;";

/// Empty, short and long segments, and one with most of the input, none of them aligned.
std::vector<std::uint32_t> segment_offsets(std::uint32_t count) {
  std::vector<std::uint32_t> offsets{3};
  for (const std::uint32_t length : {0, 1, 2, 0, 16, 17, 5, 31, 64, 65, 700, 0}) {
    for (int copy = 0; copy < 3; ++copy) offsets.push_back(offsets.back() + length);
  }
  offsets.insert(offsets.end(), {count - 300, count - 1, count, count});
  return offsets;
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
    const Operator compose{.combine = affine_combine,
                           .identity = "(Affine){1, 0, 0}",
                           .input = "(Affine){x | 1, i, 1}",
                           .type = "Affine",
                           .declarations = affine_declaration};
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

  TEST_CASE("an expression takes more buffers, arrays and values") {
    const std::size_t count = algorithm_sizes().back();
    const auto x = random_integers<std::uint32_t>(count);
    const auto y = random_integers<std::uint8_t>(count + 1);
    const std::vector<std::uint32_t> weights{3, 5, 7};
    const Buffer<std::uint32_t> x_buffer{queue(), x};
    const Buffer<std::uint8_t> y_buffer{queue(), y};
    for (const std::uint32_t first : {0U, 1U}) {
      const std::uint32_t modulus = 1'000'003 + first;
      std::uint64_t expected = 0;
      for (std::size_t i = 0; i < count; ++i)
        expected += x[i] * y[first + i] * weights[i % 3] % modulus;
      const Operator how{.combine = "(a + b) % modulus",
                         .input = "x * y * weights[i % 3] % modulus",
                         .with = {{"modulus", modulus},
                                  Input::array("weights", Buffer<std::uint32_t>{queue(), weights}),
                                  {"y", y_buffer.slice(first, count)}}};
      CHECK(reduce(queue(), x_buffer, how) == expected % modulus);
    }
  }

  TEST_CASE("an operator that is given no identity needs none") {
    const Operator greatest{.combine = "max(a, b)"};
    const auto larger = [](int a, int b) { return std::max(a, b); };
    // Negative, and rising, so that every tile's carry matters.
    std::vector<int> values;
    for (const std::uint8_t noise : random_integers<std::uint8_t>(2 * algorithm_sizes().back())) {
      values.push_back(static_cast<int>(values.size() / 64) + noise - 1'000'000);
    }
    std::vector<int> expected(values.size());
    std::inclusive_scan(values.begin(), values.end(), expected.begin(), larger);
    const Buffer<int> input{queue(), values}, output{queue(), values.size()};
    for (const std::size_t count : {std::size_t{1}, std::size_t{37}, values.size()}) {
      CHECK(reduce(queue(), input.slice(0, count), greatest) == expected[count - 1]);
    }
    CHECK(reduce(queue(), input.slice(0, 0), greatest) == 0);
    inclusive_scan(queue(), input, output, greatest);
    CHECK(queue().read(output) == expected);
    exclusive_scan(queue(), input, output, greatest);
    expected.pop_back();
    expected.insert(expected.begin(), 0);
    CHECK(queue().read(output) == expected);
  }

  TEST_CASE("segments of any lengths are reduced in order") {
    const Operator compose{.combine = affine_combine,
                           .input = "(Affine){x | 1, i, 1}",
                           .type = "Affine",
                           .declarations = affine_declaration};
    const auto seeds = random_integers<std::uint32_t>(algorithm_sizes().back());
    const auto offsets = segment_offsets(static_cast<std::uint32_t>(seeds.size()));
    std::vector<Affine> expected(offsets.size() - 1);
    for (std::size_t s = 0; s < expected.size(); ++s) {
      for (std::uint32_t i = offsets[s]; i < offsets[s + 1]; ++i) {
        expected[s] =
            composed(i == offsets[s] ? Affine{1, 0, 0} : expected[s], {seeds[i] | 1U, i, 1});
      }
    }
    const auto check_with = [&](const auto& bounds) {
      const Buffer<Affine> output{queue(), expected.size(), {9, 9, 9}};
      reduce_segments(queue(), Buffer<std::uint32_t>{queue(), seeds}, bounds, output, compose);
      CHECK((queue().read(output) == expected));
    };
    check_with(Buffer<std::uint32_t>{queue(), offsets});
    check_with(
        Buffer<std::int64_t>{queue(), std::vector<std::int64_t>(offsets.begin(), offsets.end())});
  }

  TEST_CASE("copy_if keeps the order, in place too, and never writes beyond its output") {
    const auto at_least = [](std::uint32_t least) {
      return Filter{.keep = "x >= least", .output = "x ^ i", .with = {{"least", least}}};
    };
    for (const std::size_t count : algorithm_sizes()) {
      const auto values = random_integers<std::uint32_t>(count + 1);
      for (const auto& [first, least] : {std::pair{0U, 0U}, {0U, 1U << 31}, {1U, 0xFF000000U}}) {
        CAPTURE(count);
        CAPTURE(least);
        std::vector<std::uint32_t> expected = values;
        std::size_t kept = 0;
        for (std::uint32_t i = 0; i < count; ++i) {
          if (values[first + i] >= least) expected[kept++] = values[first + i] ^ i;
        }
        const Buffer<std::uint32_t> whole{queue(), values};
        CHECK(copy_if(queue(), whole.slice(first, count), whole, at_least(least)) == kept);
        CHECK(queue().read(whole) == expected);
      }
    }
    const Buffer<std::uint32_t> input{queue(), 1000, 8}, output{queue(), 4, 0};
    const Buffer<std::uint64_t> count{queue(), 1};
    copy_if(queue(), input, output.slice(0, 3), count, at_least(8));
    CHECK(queue().read(count)[0] == 1000);
    CHECK(queue().read(output) == std::vector<std::uint32_t>{8, 9, 10, 0});
    check_error(Error::Code::out_of_range, {"1000", "first 4"},
                [&] { copy_if(queue(), input, output, at_least(8)); });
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

  TEST_CASE("a sort by a range of bits is stable in the others") {
    for (const auto& [first, end] : {std::pair{3U, 8U}, {5U, 16U}, {7U, 7U}}) {
      auto keys = random_integers<std::int16_t>(algorithm_sizes().back());
      const Buffer<std::int16_t> buffer{queue(), keys};
      sort(queue(), buffer, {.first_bit = first, .end_bit = end});
      const int mask = (1 << end) - (1 << first);
      std::ranges::stable_sort(keys, {}, [&](int key) { return (key + 32768) & mask; });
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
    sort<std::uint8_t>(queue(), key_buffer, values,
                       {.key = "x % modulus", .with = {{"modulus", 251U}}});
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

    const auto reduce_with = [&](const std::vector<Input>& with) {
      reduce(queue(), words, {.with = with});
    };
    check_error(invalid_argument, {"'y' has 7", "has 8"},
                [&] { reduce_with({{"y", words.slice(1)}}); });
    check_error(invalid_argument, {"'x'", "taken"}, [&] { reduce_with({{"x", 1}}); });
    check_error(invalid_argument, {"'y z'", "identifier"}, [&] { reduce_with({{"y z", 1}}); });
    check_error(invalid_argument, {"twice"}, [&] { reduce_with({{"y", 1}, {"y", 2}}); });
    check_error(invalid_argument, {"must be a buffer"},
                [&] { reduce_with({Input::array("y", 1)}); });
    check_error(invalid_argument, {"Input::type of y"}, [&] { reduce_with({{"y", Affine{}}}); });
    check_error(invalid_argument, {"'y'", "overlap"}, [&] {
      inclusive_scan(queue(), words, words, {.with = {Input::array("y", words)}});
    });
    check_error(invalid_argument, {"'y'", "Input::array"},
                [&] { sort(queue(), words, {.with = {{"y", words}}}); });
    check_error(invalid_argument, {"32 bits", "33"},
                [&] { sort(queue(), words, {.end_bit = 33}); });
    const Buffer<std::uint32_t> sums{queue(), 8};
    check_error(invalid_argument, {"9 offsets"},
                [&] { reduce_segments(queue(), words, words, sums); });
    check_error(invalid_argument, {"integers"},
                [&] { reduce_segments(queue(), words, words.as<float>(), sums.slice(1)); });
  }
}

}  // namespace
}  // namespace koine::conformance
