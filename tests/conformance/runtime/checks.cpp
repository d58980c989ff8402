#include <cmath>

#include "fixtures.hpp"

namespace koine::conformance {
namespace {

// Each kernel is on the line that its tests name. `at` is the index to try.
constexpr const char* checked_source = R"(#line 1 "checked.cl"
kernel void copy(global const int* in, global int* out) { out[get_global_id(0)] = in[get_global_id(0)] + 1; }
kernel void poke(global int* out, long at) { out[at] = 7; }
int* later(int* p, int n) { while (n-- > 0) p++; return p; }
int peek(const int* p) { return *p; }
kernel void helpers(global int* a, global int* b, int at) { int* p = a[0] ? a + 1 : b; a[1] = peek(later(p, at)); }
kernel void arrays(global int* out, local int* given, int which, int at) {
  local int tile[2][3]; int own[4] = {1, 2, 3, 4};
  if (which == 0) tile[1][at] = 1;
  if (which == 1) given[at] = 1;
  if (which == 2) *out = own[at];
}
typedef struct { int list[2]; int guard; global int* pointer; } Record;
constant short table[3] = {-5, 6, 7};
kernel void members(global Record* r, int which, int at) {
  if (which == 0) r->list[at] = 1;
  if (which == 1) r[0].guard = abs(table[at]);
  if (which == 2) r[at].pointer[0] = 1;
}
kernel void builtins(global float* x, global int* n, int which, int at) {
  local float tile[4];
  if (which == 0) vstore4(vload4(0, x) + 1, 0, x + at);
  if (which == 1) atomic_inc(n + at);
  if (which == 2) x[0] = fract(2.5f, &x[at]);
  event_t copied = async_work_group_copy(tile, x, which == 3 ? at : 1, 0);
  wait_group_events(1, &copied);
}
kernel void search(global int* x) { int i = 0; while (x[i] != 42) ++i; x[0] = i; }
kernel void cast(global int* x, int at) { ((global char*)x)[at] = 1; }
kernel void effects(global int* x, global int* out) { int i = 8; x[i++] = out[0]++; out[1] = i; }
kernel void window(global int* x, int at) { int sum = 0; for (int k = 0; k < 3; ++k) sum += x[at + k] * (at + k < 9 ? x[k] : x[100]); x[0] = sum; }
kernel void in_steps(global int* x, int from, int to) { int first = x[from], pair[2] = {first, x[0]}; x[1] = pair[0] + 10; x[to] = pair[1]; }
kernel void moved(global int* x, int at) { int first = x[at]; at += first; x[at] = 9; }
kernel void seek(global int* x) { int i = 0; while (peek(x + i) != 42) ++i; x[0] = -1; }
kernel void skip(global int* x, int n) { for (int i = 0, step; i < n; i += step) step = x[i]; x[0] = -1; }
kernel void hunt(global int* x) { for (int i = 0;; ++i) { if (x[i] == 42) break; } x[0] = -1; }
int halvings(int n) { int count = 0; while (n != 1) n /= 2, ++count; return count; }
kernel void later_loop(global int* x) { int n = x[3]; x[0] = min(halvings(n), -1); }
kernel void stride(global int* x) { int step = x[3]; for (int i = 0; i < 2; i += step) x[i] = -1; })";

Kernel checked(std::string_view name) {
  return build(checked_source, "-cl-std=CL2.0 -koine-check=bounds").kernel(name);
}

template <class... Arguments>
void check_passes(std::string_view kernel, const Arguments&... arguments) {
  queue().launch(checked(kernel), {1}, arguments...);
  CHECK_NOTHROW(queue().wait());
}

template <class... Arguments>
void check_fails(std::initializer_list<std::string_view> words, std::string_view kernel,
                 const Arguments&... arguments) {
  queue().launch(checked(kernel), {1}, arguments...);
  check_error(Error::Code::failed_check, words, [] { queue().wait(); });
}

}  // namespace

TEST_SUITE("bounds checks") {
  TEST_CASE("an access outside a slice is reported and not made, and the device goes on") {
    const Buffer<int> in{queue(), counting(1000, 0)};
    const Buffer<int> out{queue(), 1000, -1};
    queue().launch(checked("copy"), {900}, in.slice(0, 800), out.slice(10, 700));
    check_error(Error::Code::failed_check,
                {"checked.cl:1: error: out-of-bounds read of 'in' at index 800, but its size is "
                 "800, in kernel 'copy', work-item (800, 0, 0); 100 times in all",
                 "write of 'out' at index 700, but its size is 700", "(700, 0, 0); 200 times"},
                [] { queue().wait(); });
    std::vector<int> expected(1000, -1);
    std::iota(expected.begin() + 10, expected.begin() + 710, 1);
    CHECK(queue().read(out) == expected);

    queue().launch(checked("copy"), {1000}, in, out);
    CHECK(queue().read(out) == counting(1000, 1));
  }

  TEST_CASE("any index is caught, and a null pointer") {
    const Buffer<int> out{queue(), 4, 0};
    check_fails({"checked.cl:2:", "index -1,"}, "poke", out.slice(1), -1);
    check_fails({"index 17592186044416,"}, "poke", out, 1LL << 44);
    check_fails({"'out' at index 0, but its size is 0"}, "poke", nullptr, 0);
    check_fails({"checked.cl:28:", "index 4,"}, "cast", out, 16);
    check_passes("cast", out, 15);
    CHECK(queue().read(out) == std::vector{0, 0, 0, 1 << 24});
  }

  TEST_CASE("bounds follow a pointer through choices, arithmetic, calls and results") {
    const Buffer<int> a{queue(), {1, 2, 3, 4}};
    const Buffer<int> b{queue(), {5, 6}};
    check_passes("helpers", a, b, 2);
    CHECK(queue().read(a)[1] == 4);
    check_fails({"checked.cl:4:", "'a' at index 4, but its size is 4"}, "helpers", a, b, 3);
    CHECK(queue().read(a)[1] == 0);
    queue().fill(a, 0);
    check_fails({"'b' at index 2, but its size is 2"}, "helpers", a, b, 2);
  }

  TEST_CASE("local, private and constant arrays have bounds, and those in structs") {
    const Buffer<int> out{queue(), 1};
    const Local<int> given{5};
    for (const auto& [which, last] : {std::pair{0, 2}, {1, 4}, {2, 3}})
      check_passes("arrays", out, given, which, last);
    check_fails({":8:", "'tile' at index 6, but its size is 6"}, "arrays", out, given, 0, 3);
    check_fails({":9:", "'given' at index 5, but its size is 5"}, "arrays", out, given, 1, 5);
    check_fails({":10:", "read of 'own' at index 4"}, "arrays", out, given, 2, 4);

    const Buffer<int> record{queue(), 6, 0};
    check_passes("members", record.as<std::byte>(), 1, 0);
    check_fails({":15:", "'list' at index 2"}, "members", record.as<std::byte>(), 0, 2);
    CHECK(queue().read(record)[2] == 5);
    check_fails({":16:", "'table' at index 3"}, "members", record.as<std::byte>(), 1, 3);
    check_fails({"read of 'r' at index 1", "write through a null pointer"}, "members",
                record.as<std::byte>(), 2, 1);
  }

  TEST_CASE("built-ins that take pointers are checked") {
    const Buffer<float> x{queue(), 6, 0.0F};
    const Buffer<int> n{queue(), 2, 0};
    for (const auto& [which, last] : {std::pair{0, 2}, {1, 1}, {2, 5}, {3, 4}})
      check_passes("builtins", x, n, which, last);
    check_fails({"write by vstore4 of 'x' at index 3", "16 bytes from byte 12, of 24"}, "builtins",
                x, n, 0, 3);
    check_fails({"by atomic_inc of 'n' at index 2"}, "builtins", x, n, 1, 2);
    check_fails({"by fract of 'x' at index 6"}, "builtins", x, n, 2, 6);
    check_fails({"async_work_group_copy of 'tile'"}, "builtins", x, n, 3, 5);
    CHECK(queue().read(x) == std::vector{0.0F, 0.0F, 1.0F, 1.0F, 1.0F, 2.0F});
  }

  TEST_CASE("the rest of a statement still happens, and a search that runs off its end stops") {
    const Buffer<int> x{queue(), 3, 0};
    const Buffer<int> out{queue(), 2, 0};
    check_fails({":29:"}, "effects", x, out);
    CHECK(queue().read(out) == std::vector{1, 9});
    check_fails({":27:", "index 3"}, "search", x);
  }

  TEST_CASE("a loop that failed reads would keep going is left") {
    const Buffer<int> x{queue(), 3, 1};
    check_fails({":4:", "index 3"}, "seek", x);
    check_fails({":35:", "index 3"}, "hunt", x);
    CHECK(queue().read(x) == std::vector{-1, 1, 1});
    queue().fill(x, 1);
    check_fails({":34:", "index 3"}, "skip", x, 4);
    check_fails({":37:", "index 3"}, "later_loop", x);
    check_fails({":38:", "index 3"}, "stride", x);
    CHECK(queue().read(x) == std::vector{-1, 1, 1});
  }

  TEST_CASE("in a short loop only the accesses that are made can fail") {
    const Buffer<int> x{queue(), {1, 2, 3, 4}};
    check_passes("window", x, 1);
    CHECK(queue().read(x)[0] == 2 * 1 + 3 * 2 + 4 * 3);
    check_fails({":30:", "index 4,"}, "window", x, 2);
    CHECK(queue().read(x)[0] == 3 * 20 + 4 * 2);
  }

  TEST_CASE("each of several statements is checked with the indices that it has by then") {
    const Buffer<int> x{queue(), {1, 2, 3, 4}};
    check_passes("in_steps", x, 2, 3);
    CHECK(queue().read(x) == std::vector{1, 13, 3, 1});
    check_fails({":31:", "read of 'x' at index 4,"}, "in_steps", x, 4, 2);
    CHECK(queue().read(x) == std::vector{1, 10, 1, 1});
    check_fails({":31:", "write of 'x' at index -1,"}, "in_steps", x, 0, -1);
    CHECK(queue().read(x) == std::vector{1, 11, 1, 1});
    check_fails({":32:", "write of 'x' at index 4,"}, "moved", x, 3);
  }

  TEST_CASE("a graph's launches are checked") {
    const Buffer<int> out{queue(), 2};
    const Graph graph{device()};
    graph.fill(out, 3);
    const Graph::Step step = graph.launch(checked("poke"), {1}, out, 1);
    queue().run(graph);
    CHECK(queue().read(out) == std::vector{3, 7});
    graph.set(step, "at", 2);
    queue().run(graph);
    check_error(Error::Code::failed_check, {"index 2"}, [] { queue().wait(); });
  }

  TEST_CASE("a failed assert is reported, and leaves its function if no group would wait") {
    const std::string source = R"(#line 1 "asserts.cl"
      kernel void alone(global int* x, int n) { int i = get_global_id(0); assert(i  < n); x[i] = 1; }
      kernel void together(global int* x, int n) {
        assert(get_global_id(0) < n); barrier(CLK_GLOBAL_MEM_FENCE); x[get_global_id(0)] = 2;
      })";
    const Program program = build(source);
    const Buffer<int> x{queue(), 4, 0};
    queue().launch(program.kernel("alone"), {4}, x, 2);
    check_error(Error::Code::failed_check,
                {"asserts.cl:1: error: assertion 'i  < n' failed, in kernel 'alone', work-item (2, "
                 "0, 0); 2 times in all"},
                [] { queue().wait(); });
    CHECK(queue().read(x) == std::vector{1, 1, 0, 0});
    queue().launch(program.kernel("together"), Range{4}.local(4), x, 3);
    check_error(Error::Code::failed_check, {"asserts.cl:3:", "(3, 0, 0)"}, [] { queue().wait(); });
    CHECK(queue().read(x) == std::vector(4, 2));

    queue().launch(build(source, "-DNDEBUG").kernel("alone"), {4}, x, 0);
    CHECK(queue().read(x) == std::vector(4, 1));
  }

  TEST_CASE("an assert that fails in a helper stops its callers too") {
    const std::string source = R"(#line 1 "helpers.cl"
      global int* at(global int* p, int i) { assert(i < 2); return p + i; }
      int next(int i) { assert(i < 2); return i + 1; }
      char low(global int* p, int i) { return *at(p, i); }
      kernel void k(global int* x, int form) {
        int i = get_global_id(0);
        if (form == 0) *at(x, i) = 1;
        if (form == 1) { global int* p = at(x, i); atomic_inc(p); }
        if (form == 2) x[i] = abs(low(x, i)) + 1;
        if (form == 3) { if (next(i)) x[i] = 1; else x[i] = 2; }
        if (form == 4) switch (next(i)) { case 0: x[i] = 2; break; default: x[i] = 1; }
        if (form == 5) for (global int* p = at(x, i); *p == 0;) *p = 1;
        if (form == 6) { for (int j = i; j != 2 || i > 1; j = next(j)) {} x[i] = 1; }
        if (form == 7) { global int* p; p = at(x, i), vstore2((int2)1, 0, p - i); }
      })";
    const Buffer<int> x{queue(), 4};
    for (const char* options : {"", "-koine-check=bounds", "-koine-items-per-thread=2"}) {
      const Kernel kernel = build(source, options).kernel("k");
      for (int form = 0; form < 8; ++form) {
        CAPTURE(options);
        CAPTURE(form);
        queue().fill(x, 0);
        queue().launch(kernel, {4}, x, form);
        check_error(Error::Code::failed_check, {"assertion 'i < 2' failed", "(2, 0, 0); 2 times"},
                    [] { queue().wait(); });
        CHECK(queue().read(x) == std::vector{1, 1, 0, 0});
      }
    }
  }

  TEST_CASE("asserts that hold change no result") {
    std::string chain;
    for (int i = 0; i < 300; ++i)
      chain += "if (same(" + std::to_string(i) + ") == n) out[1] = 1; else ";
    const std::string source = R"(
      int same(int i) { assert(i >= 0); return i; }
      typedef struct __attribute__((packed)) { char tag; float4 rows[2]; } Packed;
      kernel void k(global float* out, global Packed* packed, float tenth, int n) {
        out[0] += tenth * out[same(3)];
        )" + chain + R"(out[1] = 2;
        packed->rows[same(1)] = 3;
        out[2] = packed->rows[same(1)].w + (int[]){same(1), 2}[same(0)];
      })";
    const Buffer<float> out{queue(), {-0.01F, 0, 0, 0.1F}};
    queue().launch(build(source).kernel("k"), {1}, out, Buffer<std::byte>{queue(), 33}, 0.1F, 299);
    CHECK(queue().read(out) == std::vector{std::fma(0.1F, 0.1F, -0.01F), 1.0F, 4.0F, 0.1F});
  }

  TEST_CASE("a kernel with a barrier goes on, with no null pointer and no endless loop") {
    const std::string source = R"(
      global int* at(global int* p, int i) { assert(i < 2); return p + i; }
      int next(int i) { assert(i < 5); return i + 1; }
      kernel void k(global int* x) {
        global int* p = at(x, get_global_id(0));
        for (int j = 0; j < 10; j = next(j)) {}
        barrier(CLK_GLOBAL_MEM_FENCE);
        *p = 1;
      })";
    const Buffer<int> x{queue(), 4, 0};
    queue().launch(build(source).kernel("k"), Range{4}.local(4), x);
    check_error(Error::Code::failed_check, {"'i < 2' failed", "'i < 5' failed"},
                [] { queue().wait(); });
    CHECK(queue().read(x) == std::vector(4, 1));
  }
}

}  // namespace koine::conformance
