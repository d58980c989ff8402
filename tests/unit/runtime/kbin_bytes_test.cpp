// The bytes of each stored format, as docs/kbin.md gives them, and what a reader makes of later
// ones.

#include "kbin_bytes.hpp"

#include <koine/koine.hpp>

#include "module/kbin.hpp"
#include "mutation.hpp"
#include "support/checks.hpp"
#include "support/hash.hpp"
#include "support/os/files.hpp"

namespace koine::kbin {
namespace {

using testing::tagged;
using testing::varint;

/// Every field of version 1 has a value that its neighbours lack.
Contents sample_contents() {
  using enum module::Slot::Source;
  using enum module::Condition::Kind;
  const Type number{Type::Kind::number, "t", Scalar::f32, 2, 8, 16};
  const Record record{
      {Type::Kind::record, "r", Scalar::u8, 1, 64, 16}, true, {{"f", number, 16, {3}}}};
  const Parameter parameter{"p",  Parameter::Kind::pipe, number, "s", true, false,
                            true, ImageKind::image_3d,   false,  true};
  const module::Kernel kernel{{.name = "m"},
                              {{0,
                                "w",
                                {{least_items, 300}, {whole_range}},
                                {true, false, true},
                                4,
                                true,
                                {{global_size_32, 2}}},
                               {.symbol = "g"}},
                              true,
                              64,
                              9,
                              8,
                              0};
  const module::Kernel child{
      {.name = "c"}, {{.symbol = "h", .row = {{first_group, 1}}}}, false, 0, 0, 0, 5};
  const module::Module module{
      .target = "T",
      .units = {{module::CodeUnit::Format::cubin, "C"}},
      .driver_options = "O",
      .kernels = {kernel},
      .children = {child},
      .samplers = {18},
      .print_formats = {{"%d", {1}}},
      .strings = {"a", "b"},
      .checks = {true, {{module::Checks::Site::Kind::write, 0, 1, 7}}, {{"x", 4}}},
      .variables_size = 6,
      .initial_bytes = {{3, "v"}},
      .initializer = "I",
      .warnings = "W"};
  return {"9",
          {"-g"},
          {{"k", {parameter}, {record}, {{1, 2, 300}}, "a", true}},
          {{module, false, "D", {"B"}}},
          {{{{"n", "x"}}, {{"h", "z"}}, {"o"}}},
          {{"i", "y"}}};
}

/// Values as version 1 stored them, or with the tags 1, 2, 3... of version 2.
struct Stored {
  Stored(int value) : number{value} {}
  Stored(const char* text) : bytes{text} {}
  Stored(std::string text) : bytes{std::move(text)} {}

  std::optional<int> number;
  std::string bytes;
};

std::string in_order(std::initializer_list<Stored> values) {
  std::string bytes;
  for (const Stored& value : values) {
    bytes += varint(value.number.value_or(value.bytes.size())) + value.bytes;
  }
  return bytes;
}

std::string from_tag(int tag, std::initializer_list<Stored> values) {
  std::string bytes;
  for (const Stored& value : values) {
    bytes += value.number ? tagged(tag++, *value.number) : tagged(tag++, value.bytes);
  }
  return bytes;
}

std::string message(std::initializer_list<Stored> values) { return from_tag(1, values); }

/// A file whose one kernel has these variants before its last, and whose module has these fields.
std::string file_with(const std::string& variants, const std::string& more = "") {
  const std::string kernel = variants + tagged(2, tagged(2, "last"));
  return sealed(tagged(4, message({message({"opencl", message({0, "code"}), "", kernel}) + more})));
}

std::vector<std::string> symbols_in(const std::string& file) {
  const Contents contents = decode(file);
  std::vector<std::string> symbols;
  for (const module::Variant& variant : contents.entries.at(0).module.kernels.at(0).variants) {
    symbols.push_back(variant.symbol);
  }
  return symbols;
}

}  // namespace

TEST_CASE("version 2 is written and read as docs/kbin.md says") {
  const std::string number = message({0, "t", 10, 2, 8, 16});
  const std::string record =
      message({message({1, "r", 2, 1, 64, 16}), 1, message({"f", number, 16, 3})});
  const std::string signature = message({"k", message({"p", 6, number, "s", 1, 0, 1, 5, 0, 1}),
                                         record, message({1, 2, 300}), "a", 1});
  const auto named = [](const char* name) { return message({name}) + from_tag(5, {"", 0}); };
  const auto plain = [](const char* symbol) {
    return message({0, symbol}) + from_tag(4, {message({0, 0, 0}), 1, 0});
  };
  const std::string whole =
      message({0, "w", message({1, 300})}) +
      from_tag(3, {message({0, 0}), message({1, 0, 1}), 4, 1, message({5, 2})});
  const std::string kernel =
      message({named("m"), whole}) + from_tag(2, {plain("g"), 1, 64, 9, 8, 0, 0, 1});
  const std::string child =
      message({named("c"), plain("h") + tagged(8, message({9, 1})), 0, 0, 0, 0, 5, 0, 1});
  const std::string checks = message({1, message({2, 0, 1, 7}), message({"x", 4})});
  const std::string module =
      message({"T", message({3, "C"}), "O", kernel, child, 18, message({"%d", 1}), "a"}) +
      from_tag(8, {"b", checks, 6, message({3, "v"}), "I", 0, "W"}) + tagged(19, 0);
  const std::string body =
      message({"9", "-g", signature, message({module, 0, "D", "B"}),
               message({message({"n", "x"}), message({"h", "z"}), "o"}), message({"i", "y"}), 0});

  const std::string file = encode(sample_contents());
  const std::string length{static_cast<char>(body.size()), static_cast<char>(body.size() >> 8)};
  CHECK(file.substr(0, 20) ==
        std::string{"\x89KBIN\r\n\x1A\2\0\0\0", 12} + length + std::string(6, '\0'));
  CHECK(file.substr(52) == body);
  CHECK(encode(decode(file)) == file);
  // XXH3-128 of no bytes, from its specification.
  CHECK(sealed("").substr(20) == "99aa06d3014798d86001c324468d497f");
}

TEST_CASE("version 1 is read as docs/kbin.md says") {
  const std::string number = in_order({0, "t", 10, 2, 8, 16});
  const std::string signature = in_order({"k", 1, "p", 6}) + number +
                                in_order({"s", 1, 0, 1, 5, 0, 1}) +
                                in_order({1, 1, "r", 2, 1, 64, 16, 1, 1, "f"}) + number +
                                in_order({16, 1, 3}) + in_order({1, 1, 2, 300, "a", 1});
  const std::string kernel =
      in_order({"m", 0, 0, 0, "", 0, 2}) + in_order({"w", 1, 1, 0, 1, 4, 300, 1, 1, 5, 2, 0}) +
      in_order({"g", 0, 0, 0, 0, 1, 0, 0, 0, 0}) + in_order({1, 64, 9, 8, 0});
  const std::string child = in_order({"c", 0, 0, 0, "", 0, 1}) +
                            in_order({"h", 2, 0, 0, 0, 1, 0, 0, 0, 1, 9, 1}) +
                            in_order({0, 0, 0, 0, 5});
  const std::string module = in_order({"T", 3, "C", "O", 1}) + kernel + in_order({1}) + child +
                             in_order({1, 18, 1, "%d", 1, 1, 2, "a", "b"}) +
                             in_order({1, 1, 2, 0, 1, 7, 1, "x", 4}) +
                             in_order({6, 1, 3, "v", "I", "W"});
  const std::string body =
      in_order({"9", 1, "-g", 1}) + signature + in_order({1}) + module + in_order({0, "D", "B"}) +
      in_order({1, 1, "n", "x", 1, "h", "z", 1, "o"}) + in_order({1, "i", "y"});
  CHECK(encode(decode(sealed(body, 1))) == encode(sample_contents()));
  CHECK_THROWS_AS(decode(sealed(body + '\0', 1)), module::Malformed);
}

TEST_CASE("the kept files lose nothing on their way to version 2") {
  for (const char* name : {"version1.kbin", "version1_checked.kbin", "version1_saved.kbin",
                           "version1.object", "version1.library"}) {
    const std::string bytes = os::read_file(std::string{KOINE_KEPT_FILES "/"} + name);
    CHECK(version_of(bytes) == 1);
    const std::string newer = encode(decode(bytes));
    CHECK(bool{encode(decode(newer)) == newer});
    for (const Entry& entry : decode(newer).entries) {
      CHECK(bool{bytes.find(entry.module.units.at(0).code) != bytes.npos});
    }
  }
}

TEST_CASE("a reader skips fields, and passes over variants and code, that it does not know") {
  using Symbols = std::vector<std::string>;
  const auto variant = [](const std::string& fields) {
    return tagged(2, tagged(2, "new") + fields);
  };
  const std::string later_fields =
      tagged(90, 1) + tagged(91, "text") + varint(92 << 3 | 5) + "1234";
  CHECK(symbols_in(file_with(variant(later_fields), later_fields)) == Symbols{"new", "last"});
  CHECK(symbols_in(file_with(variant(tagged(3, message({1, 64}))))) == Symbols{"new", "last"});
  for (const int kind : {99, 256}) {
    CHECK(symbols_in(file_with(variant(tagged(3, message({kind, 64}))))) == Symbols{"last"});
    CHECK(symbols_in(file_with(variant(tagged(7, message({kind, 0}))))) == Symbols{"last"});
    CHECK(decode(file_with("", tagged(2, message({kind, "code"})))).entries.empty());
  }
  CHECK_THROWS_AS(decode(file_with(variant(tagged(1, "no number")))), module::Malformed);
  CHECK_THROWS_AS(decode(file_with(variant(tagged(6, 2)))), module::Malformed);
  CHECK_THROWS_AS(decode(sealed(tagged(7, 99))), module::Malformed);
}

TEST_CASE("a file cannot make its loader read the files that it names as dependencies") {
  const Contents contents = decode(file_with("", tagged(15, message({0, "secret.h", ""}))));
  CHECK(contents.entries.at(0).module.dependencies.empty());
}

TEST_CASE("stored units come back whole, and only units with their files are stored") {
  const Unit with_files{{{"a.cl", "A"}}, BuildOptions{"-DN=1"}.header("h", "H"), {{{"i.h", "I"}}}};
  const Unit with_none{{{"b.cl", "B"}}, {}, std::vector<Source>{}};
  const Binary binary = Binary::from_bytes(
      Binary::from_units({with_files, with_none}, BinaryInfo::Kind::library).bytes());
  CHECK(binary.info().kind == BinaryInfo::Kind::library);
  const std::vector<Unit> units = binary.units();
  REQUIRE(units.size() == 2);
  CHECK(units[0].sources.at(0).text == "A");
  CHECK(units[0].options.words() == std::vector<std::string>{"-DN=1"});
  CHECK(units[0].options.headers().at(0).text == "H");
  CHECK(units[0].files.value().at(0).text == "I");
  CHECK(units[1].files.value().empty());
  testing::check_error(Error::Code::invalid_argument, {"check_unit"},
                       [] { Binary::from_units({{{{"a.cl", ""}}}}); });
  testing::check_error(Error::Code::invalid_argument, {"nothing but"},
                       [&] { (void)binary.without_source(); });
}

TEST_CASE("a damaged Koine object 1 is refused, or with a right checksum may be read safely") {
  const std::string good = os::read_file(KOINE_KEPT_FILES "/version1.library");
  const std::string start = "Koine object 1\n32:";
  for (std::size_t size = 0; size < good.size(); ++size) {
    CHECK_THROWS_AS(decode(good.substr(0, size)), module::Malformed);
  }
  std::mt19937 random{7};
  const int trials = testing::fuzz_trials(1000);
  int refused = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const std::string body = testing::mutated(good.substr(start.size() + content_hash_size), random,
                                              {":", "0", "99999999999:", "18446744073709551615:"});
    try {
      decode((start + content_hash(body)).append(body));
    } catch (const module::Malformed&) {
      ++refused;
    }
  }
  CHECK(refused > trials / 10);
  CHECK(refused < trials * 9 / 10);
}

}  // namespace koine::kbin
