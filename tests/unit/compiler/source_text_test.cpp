#include "sources.hpp"

namespace koine::testing {
namespace {

TEST_SUITE("source text") {
  TEST_CASE("line ends, a BOM and Chinese comments change nothing") {
    const auto saved = [](const std::string& start, const std::string& comment,
                          const std::string& end) {
      return translated(start + "#define TWO \\" + end + "  2" + end + "// " + comment + end +
                        "kernel void k(global int *out) {" + end + "  *out = TWO;" + end + "}");
    };
    const std::string clean = saved("", "plain", "\n").text;
    for (const Translation& other :
         {saved("\xEF\xBB\xBF", "plain", "\r\n"), saved("", "plain", "\r"),
          saved("", "\xE4\xB8\xAD\xE6\x96\x87", "\n"), saved("", "\xD6\xD0\xCE\xC4", "\r\n")}) {
      CHECK(other.text == clean);
      CHECK(other.warnings.empty());
    }
  }

  TEST_CASE("a GBK character that swallows the next line is pointed out") {
    const Translation result =
        translated("kernel void k(global int *out) {\n  // \xD5\x5C\n  *out = 1;\n}");
    CHECK(mentions(result.warnings, "user.cl:2:"));
    CHECK(mentions(result.warnings, "GBK"));
  }

  TEST_CASE("UTF-16 is refused by name") {
    check_refusal(std::string{"\xFF\xFEk\0", 4}, {"UTF-16"});
  }

  TEST_CASE("a path stays inside its #line") {
    const Source source{"a \"b\"\\\n\xE4\xB8\xAD?\?/.cl",
                        "kernel void k(global int *\xE4\xB8\xAD) { *\xE4\xB8\xAD = 1; }"};
    CHECK(mentions(translate({source}, backend_names().front()).text,
                   R"(#line 1 "a \"b\"\\\012\344\270\255\?\?/.cl")"));
    if (backend_names().front() == "opencl") return;
    CHECK(
        mentions(translate({source}, backend_names().front(), "-g").text, R"(#line 1 "a _b_\\_)"));
  }

  TEST_CASE("several sources and headers keep their own names and lines") {
    const std::vector<Source> sources{
        {"first.cl", "#include \"size.h\"\nint one(void) { return SIZE; }"},
        {"second.cl", "\xEF\xBB\xBF\nkernel void k(global int *out) { *out = one() + WRONG; }"}};
    const auto build = [&](const BuildOptions& options) {
      return translate(sources, backend_names().front(), options);
    };
    check_error(Error::Code::invalid_source, {"second.cl:2:49"},
                [&] { build(BuildOptions{}.header("size.h", "#define SIZE 1")); });
    check_error(Error::Code::invalid_source, {"size.h:2:2: error: stop"},
                [&] { build(BuildOptions{}.header("size.h", "\n#error stop")); });
  }

  TEST_CASE("an include is found in memory, then beside its includer, then by -I") {
    const TemporaryFolder folder;
    const std::string kernel = folder.write(
        "kernels/k.cl", "#include \"value.h\"\nkernel void k(global int *out) { *out = VALUE; }");
    BuildOptions options = BuildOptions{}.include(folder.path() + "/other headers");
    const auto emitted = [&] {
      return translate({Source::from_file(kernel)}, backend_names().front(), options).text;
    };
    folder.write("other headers/value.h", "#define VALUE 11");
    CHECK(mentions(emitted(), "= 11;"));
    folder.write("kernels/value.h", "#define VALUE 22");
    CHECK(mentions(emitted(), "= 22;"));
    options.header("value.h", "#define VALUE 33");
    CHECK(mentions(emitted(), "= 33;"));
  }
}

}  // namespace
}  // namespace koine::testing
