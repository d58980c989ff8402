// The command's .npy and PNG files.

#include <doctest/doctest.h>

#include <zlib.h>

#include <random>
#include <sstream>

#include "cli/command.hpp"
#include "cli/elements.hpp"
#include "cli/png.hpp"
#include "mutation.hpp"

namespace koine::cli {
namespace {

using namespace std::string_literals;

std::string npy_file(const std::string& type, const std::string& shape, const std::string& data,
                     const std::string& is_fortran = "False") {
  const std::string header =
      "{'descr': " + type + ", 'fortran_order': " + is_fortran + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

std::string read_as(Scalar scalar, const std::string& file) {
  const ElementLayout layout{scalar};
  std::ostringstream text;
  Elements::from_array(layout, parse_npy(file)).print(text);
  return text.str();
}

/// The shape of the elements that bytes of this shape make; `{0}` if they are refused.
Shape grouped(const ElementLayout& layout, const Shape& shape) {
  try {
    return Elements::from_array(layout, {Scalar::u8, shape, std::string(count_of(shape), '\1')})
        .shape();
  } catch (const DataError&) {
    return {0};
  }
}

std::string big_endian(std::uint32_t word) {
  return {static_cast<char>(word >> 24), static_cast<char>(word >> 16),
          static_cast<char>(word >> 8), static_cast<char>(word)};
}

std::string png_chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body +
         big_endian(::crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

/// One row with no filter, in a stored block of zlib's format.
std::string png_row(const std::string& pixels) {
  const std::string row = '\0' + pixels;
  const auto size = static_cast<char>(row.size());
  return "\x78\1\1"s + size + '\0' + static_cast<char>(~size) + '\xFF' + row +
         big_endian(::adler32(1, reinterpret_cast<const Bytef*>(row.data()), row.size()));
}

std::string png_file(std::uint32_t width, char depth, char type, const std::string& chunks) {
  return "\x89PNG\r\n\x1A\n" +
         png_chunk("IHDR", big_endian(width) + big_endian(1) + std::string{depth, type, 0, 0, 0}) +
         chunks + png_chunk("IEND", "");
}

}  // namespace

TEST_CASE("no element takes parts of two rows") {
  const ElementLayout four{{Type::Kind::number, "uchar4", Scalar::u8, 4, 4}, {}};
  CHECK((grouped(four, {12}) == Shape{3}));
  CHECK((grouped(four, {12, 1}) == Shape{3}));
  CHECK((grouped(four, {3, 4}) == Shape{3}));
  CHECK((grouped(four, {3, 8}) == Shape{3, 2}));
  CHECK((grouped(four, {3, 2, 2}) == Shape{3}));
  for (const Shape& shape : {Shape{4, 3}, Shape{4, 2}, Shape{2, 6}, Shape{2, 4, 3}, Shape{5}}) {
    CHECK((grouped(four, shape) == Shape{0}));
  }

  const Type pair{Type::Kind::record, "Pair", Scalar::u8, 1, 8};
  const Type byte{Type::Kind::number, "uchar", Scalar::u8, 1, 1};
  const Type word{Type::Kind::number, "int", Scalar::i32, 1, 4};
  const ElementLayout mixed{pair, {.records = {{pair, false, {{"r", byte, 0}, {"n", word, 4}}}}}};
  CHECK((grouped(mixed, {4, 2}) == Shape{4}));
  CHECK((grouped(mixed, {4, 8}) == Shape{4}));
  CHECK((grouped(mixed, {16}) == Shape{2}));
  CHECK((grouped(mixed, {8, 3}) == Shape{0}));
}

TEST_CASE("every kind of PNG gives grey or RGBA") {
  const auto pixels = [](char depth, char type, const std::string& row,
                         const std::string& before = "") {
    return parse_png(png_file(2, depth, type, before + png_chunk("IDAT", png_row(row)))).data;
  };
  CHECK(pixels(2, 0, "\x70") == "\x55\xFF");
  CHECK(pixels(16, 0, "abcd") == "badc");
  CHECK(pixels(8, 4, "abcd") == "aaabcccd");
  CHECK(pixels(8, 2, "abcdef", png_chunk("tRNS", "\0a\0b\0c"s)) == "abc\0def\xFF"s);
  CHECK(pixels(4, 3, "\x10", png_chunk("PLTE", "abcdef") + png_chunk("tRNS", "x")) ==
        "def\xFF"
        "abcx");
  CHECK(pixels(8, 0, "ab", png_chunk("gAMA", big_endian(100000)) + png_chunk("iCCP", "?")) == "ab");
  CHECK_THROWS_AS(pixels(4, 3, "\x20", png_chunk("PLTE", "abcdef")), DataError);
}

TEST_CASE("a PNG with any bit wrong is refused, even where its CRCs are right") {
  const std::string stream = png_row("abcd");
  const std::string good =
      png_file(4, 8, 0, png_chunk("tEXt", "a\0b"s) + png_chunk("IDAT", stream));
  REQUIRE(parse_png(good).data == "abcd");
  for (std::size_t at = 0; at < good.size(); ++at) {
    CAPTURE(at);
    std::string file = good;
    file[at] ^= 4;
    CHECK_THROWS_AS(parse_png(file), DataError);
    CHECK_THROWS_AS(parse_png(good.substr(0, at)), DataError);
  }
  std::string wrong = stream;
  wrong[9] ^= 4;
  const std::size_t checksum = wrong.size() - 4;
  for (const std::string& chunks :
       {png_chunk("IDAT", wrong),
        png_chunk("IDAT", wrong.substr(0, checksum)) + png_chunk("IDAT", wrong.substr(checksum)),
        png_chunk("IDAT", png_row("abc"))}) {
    CHECK_THROWS_AS(parse_png(png_file(4, 8, 0, chunks)), DataError);
  }
  CHECK_THROWS_AS(parse_png(png_file(INT32_MAX, 8, 0, png_chunk("IDAT", stream))), DataError);
}

TEST_CASE("a .npy file of another byte order, layout or type is converted") {
  CHECK(read_as(Scalar::i32, npy_file("'>i2'", "(2,)", "\1\0\xFF\xFE"s)) == " 256 -2");
  CHECK(read_as(Scalar::f32, npy_file("'|u1'", "(2, 3)", "\1\4\2\5\3\6", "True")) ==
        " 1 2 3 4 5 6");
  CHECK(read_as(Scalar::u8, npy_file("'<f2'", "()", "\0\x42"s)) == " 3");
  CHECK(read_as(Scalar::f32, npy_file("'>c8'", "(1,)", "\x3F\x80\0\0\xC0\0\0\0"s)) == " 1 -2");
}

TEST_CASE("a .npy file that would be misread is refused") {
  for (const std::string& file :
       {npy_file("'<i2'", "(1,)", "\0\1"s), npy_file("'<f2'", "(1,)", "\0\x3E"s),
        npy_file("'|u1'", "(3,)", "ab"), npy_file("'|u1'", "(1,)", "ab"),
        npy_file("'<U1'", "(1,)", "abcd"), npy_file("[('a', '<i4')]", "(1,)", "abcd"),
        npy_file("'|u1'", "(4294967296, 4294967296)", ""), "1,2,3"s, ""s}) {
    CHECK_THROWS_AS(read_as(Scalar::u8, file), DataError);
  }
}

TEST_CASE("a damaged .npy file is refused, or else is consistent") {
  std::mt19937 random{2};
  const std::array good{npy_header(Scalar::i16, {2, 3}) + std::string(12, 'x'),
                        npy_file("'>c8'", "(1, 2, 2)", std::string(32, 'x'), "True"),
                        npy_file("'<f2'", "()", "xx"), npy_file("'|b1'", "(0, 4)", "", "True")};
  int accepted = 0;
  for (int trial = 0; trial < testing::fuzz_trials(10000); ++trial) {
    std::string file = testing::mutated(good[trial % good.size()], random,
                                        {"0", "1", "-1", "4294967296", "18446744073709551615", ",",
                                         "(", ")", "'", " ", "f8", "c16", ">"});
    // Mostly the header keeps its right length, so that what it says is reached.
    if (const auto end = file.find('\n', 10); trial % 3 != 0 && end != std::string::npos) {
      file[8] = static_cast<char>(end - 9);
    }
    try {
      const NpyArray array = parse_npy(file);
      REQUIRE(array.data.size() == count_of(array.shape) * size_of(array.scalar));
      read_as(Scalar::f64, file);
      ++accepted;
    } catch (const DataError&) {
      continue;
    }
  }
  CHECK(accepted > 200);
}

TEST_CASE("a picture survives as PNG, and half of one is refused") {
  const std::string pixels = "abcdefghijklmnopqrstuvwx";
  const std::string file = png_of(std::as_bytes(std::span{pixels}), 3, 2, 4);
  CHECK(parse_png(file).data == pixels);
  CHECK((parse_png(file).shape == Shape{2, 3, 4}));
  CHECK_THROWS_AS(parse_png(file.substr(0, file.size() / 2)), DataError);
}

}  // namespace koine::cli
