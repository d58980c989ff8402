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
}

}  // namespace koine::conformance
