#include "fixtures.hpp"
#include "support/os/paths.hpp"

namespace koine::conformance {
namespace {

int first_result_of(const Program& program) {
  const Buffer<int> out{queue(), 1};
  queue().launch(program.kernel("k"), {1}, out);
  return queue().read(out)[0];
}

}  // namespace

TEST_SUITE("programs") {
  TEST_CASE("a program is made of several sources, headers and macros, and keeps its warnings") {
    const Program program = Program::from_sources(
        device(),
        {{"first.cl", "#include \"ten.h\"\nint twice(int x) { return 2 * x; }"},
         {"second.cl", "#warning mind\nkernel void k(global int* o) { *o = twice(TEN) + A * B; }"}},
        BuildOptions{"-D A=3"}.define("B", -0.5F).header("ten.h", "#define TEN 10"));
    CHECK(first_result_of(program) == 18);
    CHECK(program.warnings().find("second.cl:1:2: warning: mind") != std::string::npos);
    check_error(Error::Code::invalid_argument, {"'other'", "k"}, [&] { program.kernel("other"); });
  }

  TEST_CASE("files may have any name, line end and encoding, and the cache is never stale") {
    const testing::TemporaryFolder folder;
    // Windows allows no double quote in a name.
    const std::string odd =
        std::filesystem::path::preferred_separator == '/' ? "内核 \"a\"" : "内核 'a'";
    const std::string path =
        folder.write(odd + "/k.cl",
                     "\xEF\xBB\xBF// 注释\r\n// \xD7\xA2\xCA\xCD\r\n#include \"n.h\"\r\n"
                     "kernel void k(global int* out) { *out = N; }\r\n");
    folder.write("more headers/n.h", "#define N 1");
    const auto built = [&] {
      return Program::from_file(device(), os::path_of(path),
                                BuildOptions{}.include(folder.path() + "/more headers"));
    };
    CHECK(first_result_of(built()) == 1);
    CHECK(built().was_cached() == (cache_info().limit > 0 && !cache_info().folder.empty()));
    folder.write("more headers/n.h", "#define N 2");
    CHECK(first_result_of(built()) == 2);
    folder.write(odd + "/n.h", "#define N 3");
    CHECK(first_result_of(built()) == 3);
  }

  TEST_CASE("an error has its file, line, column and source line") {
    check_error(Error::Code::invalid_source, {"bad.cl:2:10: error", "*out = missing;"}, [] {
      Program::from_sources(device(),
                            {{"bad.cl", "kernel void k(global int* out) {\n  *out = missing;\n}"}});
    });
    check_error(Error::Code::file, {"no-such.cl"},
                [] { Program::from_file(device(), "no-such.cl"); });
    check_error(Error::Code::invalid_options, {"-wrong"},
                [] { Program::from_source(device(), "", "-wrong"); });
  }

  TEST_CASE("a kernel tells its signature and its needs") {
    const Kernel kernel = build(R"(
      kernel void k(global const float4* in, global float4* out, int turn) {
        local float4 tile[64];
        tile[get_local_id(0)] = in[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = tile[turn];
      })")
                              .kernel("k");
    REQUIRE(kernel.signature().parameters.size() == 3);
    CHECK(kernel.signature().parameters[0].type.name == "float4");
    CHECK(kernel.info().local_memory_size >= 1024);
    CHECK(kernel.info().preferred_group_multiple >= 1);
    CHECK(kernel.info().max_group_size <= device().info().max_group_size);
  }

  TEST_CASE("what kernels print arrives in order by the time of a later event") {
    const Kernel say =
        build(R"(kernel void k(int n) { printf("%d:%v2d ", n, (int2)(n, -n)); })").kernel("k");
    std::string text;
    queue().print_to([&](std::string_view piece) { text += piece; });
    queue().launch(say, {2}, 1);
    queue().launch(say, {1}, 2);
    queue().record().wait();
    CHECK(text == "1:1,-1 1:1,-1 2:2,-2 ");
  }

  TEST_CASE("the format of printf may come through helpers and variables that do not change") {
    const Kernel say = build(R"(
      void say(constant char* format, int x) { printf(format, x); }
      void say_next(constant char* format, int x) {
        constant char* same = format;
        say(same, x + 1);
      }
      kernel void k(int n) {
        say("a%d ", n);
        say_next("b%d ", n);
        say("a%d ", n + 2);
      })")
                           .kernel("k");
    std::string text;
    queue().print_to([&](std::string_view piece) { text += piece; });
    queue().launch(say, {1}, 7);
    queue().wait();
    CHECK(text == "a7 b8 a9 ");
  }
}

}  // namespace koine::conformance
