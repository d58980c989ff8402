#include "sources.hpp"
#include "support/os/thread.hpp"

namespace koine::testing {
namespace {

std::string kernel_with(const std::string& body) {
  return "kernel void k(global float *x, int n) {\n" + body + "\n}";
}

/// As a user's thread with very little stack would meet it.
void check_limit(const std::string& source, std::initializer_list<std::string_view> words,
                 const BuildOptions& options = {}) {
  constexpr std::size_t small_stack = std::size_t{128} << 10;
  os::run_with_stack(small_stack, [&] {
    check_error(Error::Code::invalid_source, words, [&] { translated(source, options); });
  });
}

TEST_SUITE("limits") {
  TEST_CASE("too large a source") {
    check_limit(std::string(std::size_t{17} << 20, ' '), {"16777216 bytes", "limit"});
  }

  TEST_CASE("the memory of the program that builds a kernel does not count") {
    const std::string held(std::size_t{1} << 30, 'x');
    CHECK(translated(kernel_with(repeated("x[n++] += 2;\n", 20'000))).signatures.size() == 1);
    CHECK(held.back() == 'x');
  }

  TEST_CASE("too many tokens") {
    check_limit(kernel_with(repeated("n = clamp(n, n, n);\n", 300'000)),
                {"user.cl:", "3000000 tokens"});
  }

  TEST_CASE("includes without end") {
    check_limit("#include \"self.h\"", {"nested too deeply"},
                BuildOptions{}.header("self.h", "#include \"self.h\""));
    const char* doubling =
        "#if __INCLUDE_LEVEL__ < 40\n#include \"twice.h\"\n#include \"twice.h\"\n#endif";
    check_limit("#include \"twice.h\"", {"50000 includes"},
                BuildOptions{}.header("twice.h", doubling));
  }

  TEST_CASE("macros that explode") {
    std::string chain = "#define M0\n";
    for (int i = 1; i <= 40; ++i)
      chain += "#define M" + std::to_string(i) + repeated(" M" + std::to_string(i - 1), 2) + "\n";
    check_limit(chain + "M40", {"user.cl:42:1", "macro", "limit"});
    check_limit(
        "#define TEN(x) x x x x x x x x x x\n" + repeated("TEN(", 12) + ";" + repeated(")", 12),
        {"user.cl:2:", "limit"});
  }

  TEST_CASE("nesting without end") {
    check_limit(kernel_with("n = " + repeated("(", 300) + "1" + repeated(")", 300) + ";"),
                {"user.cl:2:", "256"});
    check_limit(kernel_with("n = " + repeated("!", 50'000) + "n;"), {"nested more than", "limit"});
    check_limit(kernel_with("n = " + repeated("~", 2'000'000) + "n;"),
                {"nested more than", "limit"});
    check_limit(kernel_with("n = n" + repeated(" + n", 50'000) + ";"),
                {"nested more than", "limit"});
    check_limit(kernel_with(repeated("if (n) ", 300) + ";"), {"user.cl:2:", "more than 200 deep"});
  }

  TEST_CASE("what generators really write is below the limits, and comes out with few brackets") {
    const Source source{"long.cl",
                        kernel_with("x[0] = x[1]" + repeated(" + x[2] * x[3]", 600) + ";\n" +
                                    repeated("if (n == 1) x[4] = 1; else ", 300) + ";")};
    const std::string text = translate({source}, backend_names().front()).text;
    int depth = 0;
    int deepest = 0;
    for (const char character : text) {
      if (character == '(' || character == '{') deepest = std::max(deepest, ++depth);
      if (character == ')' || character == '}') --depth;
    }
    CHECK(deepest < 64);
  }
}

}  // namespace
}  // namespace koine::testing
