// Host types, options and printf's formats.

#include <bit>
#include <koine/koine.hpp>

#include "runtime/command/print_format.hpp"
#include "support/checks.hpp"
#include "support/numbers.hpp"

namespace koine {
namespace {

std::string printed(const std::string& format, const std::vector<std::uint32_t>& lanes,
                    std::vector<std::uint64_t> words) {
  words.insert(words.begin(), 1);
  std::string text;
  detail::format_print_calls({.print_formats = {{format, lanes}}, .strings = {"word"}}, words,
                             [&](std::string_view piece) { text += piece; });
  return text;
}

}  // namespace

static_assert(sizeof(float3) == 16 && alignof(long4) == 32 && sizeof(half16) == 32);

TEST_CASE("every half converts back to itself, and midpoints round to even") {
  int wrong = 0;
  for (std::uint16_t bits = 0; bits < 0x7BFF; ++bits) {
    const double value = half::from_bits(bits);
    const double middle = (value + half::from_bits(bits + 1)) / 2;
    wrong += half{-value}.bits() != (bits | 0x8000) || half{middle}.bits() != bits + bits % 2 ||
             half{std::nextafter(middle, 1e9)}.bits() != bits + 1;
  }
  CHECK(wrong == 0);
  CHECK(half{1}.bits() == 0x3C00);
  CHECK(half{65519.9}.bits() == 0x7BFF);
  CHECK(std::isinf(half{65520}));
  CHECK(std::isnan(half{NAN}));
}

TEST_CASE("an integer is stored only where it fits exactly") {
  std::array<std::byte, 8> bytes{};
  CHECK(store_number(INT64_MIN, Scalar::f32, bytes.data()));
  CHECK_FALSE(store_number(UINT64_MAX, Scalar::f64, bytes.data()));
  CHECK_FALSE(store_number(UINT64_MAX, Scalar::i64, bytes.data()));
  CHECK_FALSE(store_number(std::int64_t{2049}, Scalar::f16, bytes.data()));
  CHECK_FALSE(store_number(std::int64_t{-70000}, Scalar::f16, bytes.data()));
  CHECK_FALSE(store_number(std::int64_t{2}, Scalar::boolean, bytes.data()));
}

TEST_CASE("an options string is cut into words") {
  using Words = std::vector<std::string>;
  CHECK(BuildOptions{" -D A=1\r\n-I \"a b\" -I'c d' -Ie\\ f"}.words() ==
        Words{"-D", "A=1", "-I", "a b", "-Ic d", "-Ie f"});
  CHECK(BuildOptions{R"(-DC='x' -DS=\"s\" -DT="unsigned int")"}.words() ==
        Words{"-DC='x'", "-DS=\"s\"", "-DT=unsigned int"});
  CHECK(BuildOptions{}.define("A", 1.0F).define("B", -1e30).words() ==
        Words{"-DA=1.0f", "-DB=(-1e+30)"});
  testing::check_error(Error::Code::invalid_options, {"not closed"},
                       [] { BuildOptions("-I \"a"); });
}

TEST_CASE("printf's conversions have OpenCL C's meaning") {
  const auto real = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  CHECK(printed("%d %u %lx %%", {1, 1, 1}, {UINT64_MAX, UINT64_MAX, 1ULL << 40}) ==
        "-1 4294967295 10000000000 %");
  CHECK(printed("%#v3hhx", {3}, {1, UINT64_MAX, 16}) == "0x1,0xff,0x10");
  CHECK(printed("%+6.2v2hlf|", {2}, {real(1), real(-2.5)}) == " +1.00, -2.50|");
  CHECK(printed("%-6.3s|%c%*d", {1, 1, 1, 1}, {0, 'x', 3, 7}) == "wor   |x  7");
  CHECK(printed("%d %d", {1, 1}, {5}).empty());
}

TEST_CASE("from_args takes out its own flags, and an unknown back end is an error") {
  std::vector<std::string> words{"app", "a", "--backend", "vulkan", "--device=1", "--", "--device"};
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  int argc = static_cast<int>(words.size());
  testing::check_error(Error::Code::no_device, {"'vulkan'"},
                       [&] { Device::from_args(argc, argv.data()); });
  CHECK(std::vector<std::string>(argv.begin(), argv.begin() + argc) ==
        std::vector<std::string>{"app", "a", "--", "--device"});
}

}  // namespace koine
