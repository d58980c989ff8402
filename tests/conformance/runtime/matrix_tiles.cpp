#include <bit>

#include "fixtures.hpp"
#include "kernels/support/embedded.hpp"

namespace koine::conformance {
namespace {

Kernel tile_kernel(const std::string& name) {
  return build(std::string{embedded_files().at("kernels/model/matrix_tiles.cl")}).kernel(name);
}

Range sub_groups(std::size_t count) {
  const std::size_t items = count * device().info().sub_group_size;
  return Range{items}.local(items);
}

/// The numbers are whole, so no device may round the result.
template <class Sum, class Stored>
void check_products(const std::string& type, int lowest, Stored (*stored)(int)) {
  const auto number = [&](std::size_t i) { return lowest + static_cast<int>(i * i % 251); };
  std::vector<Stored> a(1024), b(1024);
  for (std::size_t i = 0; i < a.size(); ++i) {
    a[i] = stored(number(i));
    b[i] = stored(number(3 * i + 1));
  }
  for (const int by_columns : {0, 1}) {
    INFO(type, ", by columns: ", by_columns);
    std::vector<Sum> expected = counting<Sum>(1024);
    const Buffer<Sum> out{queue(), expected};
    for (std::size_t i = 0; i < 512; ++i) {
      const std::size_t own = i / 256 * 512, row = i / 16 % 16, column = i % 16;
      for (std::size_t k = 0; k < 32; ++k) {
        const std::size_t in_a = own + (by_columns != 0 ? k * 16 + row : row * 32 + k);
        const std::size_t in_b = own + (by_columns != 0 ? column * 32 + k : k * 16 + column);
        expected[i] += static_cast<Sum>(number(in_a) * number(3 * in_b + 1));
      }
      expected[512 + own / 2 + column * 16 + row] = expected[i];
    }
    queue().launch(tile_kernel("product_" + type), sub_groups(2),
                   Buffer<Stored>{queue(), a}.template as<std::byte>(),
                   Buffer<Stored>{queue(), b}.template as<std::byte>(), out, by_columns);
    CHECK(queue().read(out) == expected);
  }
}

std::uint16_t upper_bits(int whole) {
  return static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(static_cast<float>(whole)) >> 16);
}

}  // namespace

TEST_SUITE("matrix tiles") {
  TEST_CASE("tiles of every type multiply, from either layout and from local memory") {
    SKIP_UNLESS(!is_llvmpipe(), "Mesa 22.3 takes minutes: it compiles for every launch");
    check_products<float>("half", -125, +[](int x) { return half{static_cast<double>(x)}; });
    check_products<float>("bfloat16", -125, upper_bits);
    check_products<int>("char", -128, +[](int x) { return static_cast<std::int8_t>(x); });
    check_products<int>("uchar", 5, +[](int x) { return static_cast<std::uint8_t>(x); });
  }

  TEST_CASE("a sum tile's elements have places, reduce along rows, and round into a factor") {
    constexpr std::uint16_t half_one = 0x3c00;
    std::vector<std::uint16_t> identity(512);
    for (std::size_t i = 0; i < 256; i += 17) {
      identity[i] = half_one;
      identity[256 + i] = upper_bits(1);
    }
    std::vector<float> expected(1024);
    for (int i = 0; i < 256; ++i) {
      const int first_in_row = 256 + i / 16 * 16;
      // From 256 on, a bfloat16 is even, and a tie goes to the multiple of 4.
      const int rounded = i % 2 == 0 ? i : (i + 1) / 4 * 4;
      expected[i] = static_cast<float>(first_in_row + 15);
      expected[256 + i] = static_cast<float>(16 * first_in_row + 120);
      expected[512 + i] = static_cast<float>(256 + i) + 0.5F;
      expected[768 + i] = static_cast<float>(256 + rounded) + 0.5F;
    }
    const Buffer<float> out{queue(), expected.size()};
    queue().launch(tile_kernel("rows"), sub_groups(1), Buffer<std::uint16_t>{queue(), identity},
                   out);
    CHECK(queue().read(out) == expected);
  }

  TEST_CASE("tiles are refused a short sub-group") {
    const std::size_t lanes = device().info().sub_group_size;
    SKIP_UNLESS(lanes > 1, "a sub-group of one is never short");
    check_error(Error::Code::limit_exceeded, {"'rows'", "full sub-groups"},
                [&] { tile_kernel("rows").check(Range{lanes + 1}.local(lanes)); });
  }
}

}  // namespace koine::conformance
