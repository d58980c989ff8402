#include <bit>

#include "fixtures.hpp"
#include "kernels/support/embedded.hpp"
#include "support/environment.hpp"

namespace koine::conformance {
namespace {

std::string model(const std::string& file) {
  return std::string{embedded_files().at("kernels/model/" + file)};
}

Program tile_program(const std::string& preamble = "") {
  return build(preamble + model("matrix_tiles.cl"));
}

Range sub_groups(std::size_t count) {
  const std::size_t items = count * device().info().sub_group_size;
  return Range{items}.local(items);
}

/// The numbers are whole, so no device may round the result.
template <class Sum, class Stored>
void check_products(const Program& program, const std::string& type, int lowest,
                    Stored (*stored)(int)) {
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
    queue().launch(program.kernel("product_" + type), sub_groups(2),
                   Buffer<Stored>{queue(), a}.template as<std::byte>(),
                   Buffer<Stored>{queue(), b}.template as<std::byte>(), out, by_columns);
    CHECK(queue().read(out) == expected);
  }
}

std::uint16_t upper_bits(int whole) {
  return static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(static_cast<float>(whole)) >> 16);
}

void check_all_products(const Program& program) {
  check_products<float>(program, "half", -125, +[](int x) { return half{static_cast<double>(x)}; });
  check_products<float>(program, "bfloat16", -125, upper_bits);
  check_products<int>(program, "char", -128, +[](int x) { return static_cast<std::int8_t>(x); });
  check_products<int>(program, "uchar", 5, +[](int x) { return static_cast<std::uint8_t>(x); });
}

void check_rows(const Program& program) {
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
  queue().launch(program.kernel("rows"), sub_groups(1), Buffer<std::uint16_t>{queue(), identity},
                 out);
  CHECK(queue().read(out) == expected);
}

/// The second launch finds what the first has kept.
void check_acceleration(const Program& program) {
  const bool is_misled = environment("KOINE_EMULATOR_OTHER_TILES").has_value();
  const Buffer<int> out{queue(), 2};
  for (int launch = 0; launch < 2; ++launch) {
    queue().launch(program.kernel("acceleration"), sub_groups(1), out);
    const std::vector<int> found = queue().read(out);
    const bool has_instructions = found[1] != 0;
    CHECK((found[0] != 0) == (has_instructions && !is_misled));
  }
}

struct BlockCase {
  std::uint32_t rows, columns, depth, stride, layouts;

  std::size_t place(unsigned matrix, std::size_t row, std::size_t column) const {
    return (layouts >> matrix & 1) != 0 ? column * stride + row : row * stride + column;
  }
};

/// All that lies beyond the matrices is other numbers, which must be neither read nor changed.
template <class Sum, class Stored>
void check_block(const Kernel& kernel, const BlockCase& shape, Stored (*stored)(int)) {
  INFO(shape.rows, " by ", shape.columns, ", depth ", shape.depth, ", layouts ", shape.layouts);
  const auto number = [](std::size_t i) { return static_cast<int>(i * i % 251) - 125; };
  const std::size_t size = std::size_t{shape.stride} * shape.stride;
  std::vector<Stored> a(size), b(size);
  for (std::size_t i = 0; i < size; ++i) {
    a[i] = stored(number(i));
    b[i] = stored(number(3 * i + 1));
  }
  std::vector<Sum> expected = counting<Sum>(size);
  const Buffer<Sum> c{queue(), expected};
  for (std::size_t row = 0; row < std::min(shape.rows, 128U); ++row) {
    for (std::size_t column = 0; column < std::min(shape.columns, 256U); ++column) {
      for (std::size_t k = 0; k < shape.depth; ++k) {
        expected[shape.place(2, row, column)] += static_cast<Sum>(
            number(shape.place(0, row, k)) * number(3 * shape.place(1, k, column) + 1));
      }
    }
  }
  queue().launch(kernel, sub_groups(8), Buffer<Stored>{queue(), a}.template as<std::byte>(),
                 Buffer<Stored>{queue(), b}.template as<std::byte>(), c, shape.rows, shape.columns,
                 shape.depth, shape.stride, shape.layouts);
  CHECK((queue().read(c) == expected));
}

}  // namespace

TEST_SUITE("matrix tiles") {
  TEST_CASE("tiles of every type multiply, from either layout and from local memory") {
    SKIP_UNLESS(!is_llvmpipe(), "Mesa 22.3 takes minutes: it compiles for every launch");
    check_all_products(tile_program());
  }

  TEST_CASE("a sum tile's elements have places, reduce along rows, and round into a factor") {
    check_rows(tile_program());
  }

  TEST_CASE("a device's matrix instructions are used, unless they disagree with plain arithmetic") {
    check_acceleration(tile_program());
  }

  TEST_CASE("tiles work in the layouts of AMD's WMMA") {
    SKIP_UNLESS(device().info().sub_group_size == 32, "the layouts are of 32 lanes");
    for (const std::string generation : {"11", "12"}) {
      INFO("gfx", generation);
      const Program program =
          tile_program("#define GENERATION " + generation + "\n" + model("pretended_wmma.cl"));
      check_acceleration(program);
      check_all_products(program);
      check_rows(program);
    }
  }

  TEST_CASE("blocks multiply matrices of any size, layout and alignment") {
    SKIP_UNLESS(!is_llvmpipe(), "Mesa 22.3 takes minutes: it compiles for every launch");
    const Program program = build(model("matrix_blocks.cl"));
    // The first is deep enough for every buffer in local memory to be used twice.
    for (const BlockCase& shape : {BlockCase{130, 300, 330, 336, 0},
                                   BlockCase{127, 250, 37, 256, 1}, BlockCase{100, 255, 70, 256, 6},
                                   BlockCase{128, 199, 20, 203, 7}, BlockCase{1, 1, 0, 1, 0}}) {
      check_block<float>(program.kernel("product_bfloat16"), shape, upper_bits);
      check_block<int>(
          program.kernel("product_char"), shape,
          +[](int x) { return static_cast<std::int8_t>(x); });
    }
  }

  TEST_CASE("tiles are refused a short sub-group") {
    const std::size_t lanes = device().info().sub_group_size;
    SKIP_UNLESS(lanes > 1, "a sub-group of one is never short");
    check_error(Error::Code::limit_exceeded, {"'rows'", "full sub-groups"},
                [&] { tile_program().kernel("rows").check(Range{lanes + 1}.local(lanes)); });
  }
}

}  // namespace koine::conformance
