#include "fixtures.hpp"

namespace koine::conformance {
namespace {

Unit unit_of(const std::string& name, const std::string& text, BuildOptions options = {}) {
  options.header(
      "list.h",
      "typedef struct Opaque Opaque;\n"
      "typedef struct Node { global struct Node* next; global Opaque* o; int n; } Node;\n"
      "constant int base = 100; inline int one(void) { return 1; }");
  return {{{name, "#include \"list.h\"\n" + text}}, options};
}

}  // namespace

TEST_SUITE("programs") {
  TEST_CASE("linked units share external names and structs, and keep the rest to themselves") {
    const Unit user = unit_of("user.cl", R"(
      static int own(void) { return N; }
      Node bumped(Node node); int inside(global Opaque* o);
      extern constant int primes[]; global int calls;
      kernel void k(global int* out) {
        Node node = {0, (global Opaque*)out, 5};
        node = bumped(node);
        out[0] = inside(node.o) + node.n + own() + primes[2] + base + one() + calls;
      })",
                              "-DN=10000 -cl-std=CL2.0");
    const Unit library = unit_of("library.cl", R"(
      struct Opaque { int value; };
      static int own(void) { return N; }
      constant int primes[3] = {2, 3, 5}; global int calls;
      Node bumped(Node node) { node.n += own() + node.o->value + base; ++calls; return node; }
      int inside(global Opaque* o) { return o->value; })",
                                 "-DN=1000 -cl-std=CL2.0");
    CHECK(check_unit(device(), user).warnings.empty());
    const Buffer<int> out{queue(), {20}};
    queue().launch(Program::link(device(), {user, library}).kernel("k"), {1}, out);
    CHECK(queue().read(out)[0] == 20 + (5 + 1000 + 20 + 100) + 10000 + 5 + 100 + 1 + 1);
  }

  TEST_CASE("a block of another unit is enqueued, and sees a constant that it does not capture") {
    const Unit user =
        unit_of("user.cl", "void later(global int* o); kernel void k(global int* o) { later(o); }");
    const Unit library = unit_of("library.cl", R"(void later(global int* o) {
      const int seven = 7;
      enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ *o = seven; });
    })");
    const Buffer<int> out{queue(), {0}};
    queue().launch(Program::link(device(), {user, library}).kernel("k"), {1}, out);
    CHECK(queue().read(out)[0] == 7);
  }

  TEST_CASE("linking refuses a name that is missing, defined twice or of another type") {
    const Unit user = unit_of("user.cl", "int f(int); kernel void k(global int* o) { *o = f(1); }");
    const auto check_refused = [&](std::initializer_list<std::string_view> words,
                                   const char* text) {
      check_error(Error::Code::invalid_source, words,
                  [&] { Program::link(device(), {user, unit_of("other.cl", text)}); });
    };
    check_refused({"user.cl:2", "'f' is declared but not defined"},
                  "static int f(int x) { return x; }");
    check_refused({"other.cl:2", "'k' is also defined at user.cl:2"}, "kernel void k(void) {}");
    check_refused({"'int'", "'float'"}, "int f(float x) { return x; }");
    check_refused({"'int'", "'float'"}, "float f(int x) { return x; }");
    check_refused({"recursive"}, "kernel void k(global int*); int f(int x) { k(0); return x; }");
  }

  TEST_CASE("linking refuses definitions and declarations that conflict") {
    const auto check_refused = [&](std::initializer_list<std::string_view> words, const char* used,
                                   const char* defined, const char* also_defined = "") {
      const BuildOptions modern = "-cl-std=CL2.0";
      check_error(Error::Code::invalid_source, words, [&] {
        Program::link(device(), {unit_of("a.cl", used, modern), unit_of("b.cl", defined, modern),
                                 unit_of("c.cl", also_defined, modern)});
      });
    };
    check_refused({"'v' is defined differently", "a.cl:2", "b.cl:2"},
                  "global int v[2]; kernel void k() { v[1] = 1; }", "global int v[64];");
    check_refused({"'int[64]'", "'int[2]'"}, "global int v[64]; kernel void k() { v[9] = 1; }",
                  "global int v[2] = {1};");
    check_refused({"'constant'", "'global'"},
                  "extern constant int v; kernel void k(global int* o) { *o = v; }",
                  "global int v;");
    check_refused({"'v' is defined differently", "b.cl:2", "c.cl:2"},
                  "extern constant int v; kernel void k(global int* o) { *o = v; }",
                  "constant int v = 1;", "constant int v = 2;");
    check_refused({"'global int*'", "'local int*'"},
                  "void f(global int*); kernel void k(global int* o) { f(o); }",
                  "void f(local int* p) {}");
    check_refused(
        {"'global S*'", "'global S_2*'"},
        "typedef struct { int a, b; } S; void f(global S*); kernel void k(global S* o) { f(o); }",
        "typedef struct { long a; int b; } S; void f(global S* p) {}");
  }

  TEST_CASE("units may name one struct differently, and replace a weak function") {
    const Unit library = unit_of("library.cl", R"(
      typedef struct { int a; global struct { int b; }* p; } Theirs;
      __attribute__((weak)) int step_size(void) { return 1; }
      Theirs advanced(Theirs s) { s.a += s.p->b + step_size(); return s; })");
    const Unit user = unit_of("user.cl", R"(
      typedef struct { int a; global struct { int b; }* p; } Ours;
      Ours advanced(Ours s);
      int step_size(void) { return 100; }
      kernel void k(global int* o) { *o = advanced((Ours){3, (global void*)o}).a; })");
    const Buffer<int> out{queue(), {20}};
    queue().launch(Program::link(device(), {library, user}).kernel("k"), {1}, out);
    CHECK(queue().read(out)[0] == 123);
  }

  TEST_CASE("a unit that would also be OpenCL C 1.2 takes its callers' generic pointers") {
    const std::string view = "typedef struct { const int* at; } View;\n";
    const Unit library = unit_of("library.cl", view + R"(
      int get(const int* p) { return p ? *p : -1; }
      __attribute__((overloadable)) int seen(View view, const int* more) { return *view.at + *more; })");
    const Unit user = unit_of("user.cl", view + R"(
      int get(const int* p);
      __attribute__((overloadable)) int seen(View view, const int* more);
      kernel void k(global int* o) {
        local int shared;
        int own = 8;
        shared = 9;
        o[0] = get(o + 3) + 10 * get(&shared) + 100 * get(&own);
        o[1] = seen((View){o + 2}, &shared);
      })");
    const Buffer<int> out{queue(), {1, 2, 3, 4}};
    queue().launch(Program::link(device(), {library, user}).kernel("k"), {1}, out);
    CHECK(queue().read(out) == std::vector{894, 12, 3, 4});
  }
}

}  // namespace koine::conformance
