#include "sources.hpp"

namespace koine::testing {
namespace {

BuildOptions as_cpp() { return "-cl-std=CLC++2021"; }

}  // namespace

TEST_CASE("a file's name or an option makes it C++") {
  const std::string text =
      "namespace n { kernel void k(global int& x) { x = __OPENCL_CPP_VERSION__; } }";
  CHECK(mentions(translate({{"user.clcpp", text}}, backend_names().front()).text, "202100"));
  CHECK(translated(text, "-cl-std=CLC++").signatures.at(0).name == "k");
  check_refusal(text, {"user.cl:1:1", "namespace"});
}

TEST_CASE("errors in a template show its line and the instance") {
  const std::string text = R"(
    template <class T> T down(T n) { return n > 0 ? down(n - 1) : n; }
    template <class T> kernel void loops(global T* x) { *x = down(*x); }
    template <class T> kernel void shifts(global T* x) { *x <<= 1; }
    template <class T> void helper() {})";
  CHECK(translated(text, as_cpp()).signatures.empty());
  check_refusal(text, {"user.cl:4:", "invalid operands", "'shifts<float>' requested here"},
                as_cpp().instance("shifts<float>"));
  check_refusal(text, {"user.cl:2:", "recursive", "user.cl:3:", "'down<int>'", "'loops<int>'"},
                as_cpp().instance("loops<int>"));
  check_refusal(text, {"'helper<int>' is no kernel"}, as_cpp().instance("helper<int>"));
  check_refusal(text, {"<instance>:1:", "'real'"}, as_cpp().instance("shifts<real>"));
}

TEST_CASE("an instance's name can say nothing else") {
  const std::string text = "template <class T> kernel void k(global T* x) { *x = 1; }";
  for (const char* name : {"k", "<int>", "k<int>; } kernel void b() { (void)k<int>",
                           "k<int>\n#error >", "k<int/**/>"}) {
    check_error(Error::Code::invalid_options, {"axpy<double>"},
                [&] { translated(text, as_cpp().instance(name)); });
  }
  check_error(Error::Code::invalid_options, {".clcpp"},
              [&] { translated("", BuildOptions{}.instance("k<int>")); });
  const auto both = translated(text, as_cpp()
                                         .instance("k<uint>")
                                         .instance("k< unsigned  int >")
                                         .instance("k<half>")
                                         .instance("k<uint>"));
  REQUIRE(both.signatures.size() == 3);
  CHECK(both.signatures[1].name == "k<unsigned int>");
}

TEST_CASE("an instance reports the sizes that its arguments gave to attributes") {
  const auto result = translated(R"(
      template <int N> __attribute__((reqd_work_group_size(2 * N, 1, 1), intel_reqd_sub_group_size(N)))
      kernel void k(global int* x) { *x = get_sub_group_size(); })",
                                 as_cpp().instance("k<8>"));
  CHECK(result.signatures.at(0).attributes ==
        "reqd_work_group_size(16,1,1) intel_reqd_sub_group_size(8)");
}

TEST_CASE("a specialisation that an address space hides is pointed out") {
  const auto warnings_for = [](const std::string& use) {
    return translated(R"(
      template <class T> struct Real { enum { value = 0 }; };
      template <> struct Real<float> { enum { value = 1 }; };
      template <class T, class U> constexpr bool same = false;
      template <class T> constexpr bool same<T, T> = true;
      template <class T> int rank() { return 0; }
      template <> int rank<float>() { return 1; }
      template <class T> int ask(T& x) { return )" +
                          use + R"(; }
      kernel void k(global int* out) { float x = 0; *out = ask(x); })",
                      as_cpp())
        .warnings;
  };
  CHECK(mentions(warnings_for("Real<T>::value"), "'Real<__private float>' does not use"));
  CHECK(mentions(warnings_for("same<T, float>"), "user.cl:8:"));
  CHECK(mentions(warnings_for("rank<T>()"), "'rank<__private float>' does not use"));
  CHECK(warnings_for("Real<typename __remove_address_space<T>::type>::value").empty());
  CHECK(warnings_for("same<T, int>").empty());
}

TEST_CASE("what C++ kernels cannot do is refused by name") {
  const auto refuses = [](const std::string& text, std::string_view words) {
    INFO(text);
    check_error(Error::Code::invalid_source, {"user.cl:2:", words}, [&] {
      translated("struct Ends { int n; ~Ends() {} }; int one() { return 1; }\n" + text, as_cpp());
    });
  };
  refuses("__attribute__((reqd_work_group_size(1, 2))) kernel void k() {}", "3 sizes, not 2");
  refuses("__attribute__((reqd_work_group_size(1, 0, 1))) kernel void k() {}", "positive integers");
  refuses("__attribute__((work_group_size_hint(1, 1.5, 1))) kernel void k() {}",
          "positive integers");
  refuses("__attribute__((reqd_work_group_size(1, 1, 1))) void f() {} kernel void k() { f(); }",
          "only for kernels");
  refuses(
      "template <int N> __attribute__((intel_reqd_sub_group_size(N))) kernel void k() {} "
      "template kernel void k<3>();",
      "1, 2, 4");
  refuses("kernel void k(Ends e) {}", "no copy constructor or destructor");
  refuses("struct S { bool b[2]; }; struct D : S {}; kernel void k(D d) {}", "no 'bool'");
  refuses("template <class T> kernel void k(T x) {} template kernel void k(int*);",
          "'global', 'constant' or 'local'");
  refuses("int n = one(); kernel void k(global int* x) { *x = n; }", "'constexpr'");
  refuses("Ends e; kernel void k(global int* x) { *x = e.n; }", "would never run");
  refuses("kernel void k() { again: Ends e; goto again; }", "'goto'");
  refuses("struct B {}; struct D : virtual B {}; kernel void k() { D d; }", "virtual bases");
  refuses("kernel void k() { for (int i = 3; int n = i; --i) {} }", "in the body");
  refuses("kernel void k(global int* x) { *x = ({ Ends e{1}; e.n; }); }", "write a lambda");
  const std::string tuples =
      "struct P { int a; }; template <class T> struct Q { T a; }; namespace std { "
      "template <class> struct tuple_size; template <> struct tuple_size<P> { enum { value = 1 }; "
      "}; "
      "template <class T> struct tuple_size<Q<T>> { enum { value = 1 }; }; } ";
  refuses(tuples + "kernel void k() { auto [a] = P{}; }", "'std::tuple_size'");
  refuses(tuples + "kernel void k(global Q<int>* q) { auto& [a] = *q; }", "'std::tuple_size'");
  CHECK_NOTHROW(
      translated(tuples + "struct R { int a; }; kernel void k() { auto [a] = R{}; }", as_cpp()));
  refuses("kernel void k() { auto member = &Ends::n; }", "outside Koine's dialect");
}

TEST_CASE("address spaces in deduced types and in constant objects get a hint") {
  const BuildOptions cpp = BuildOptions{}.add("-cl-std=CLC++2021");
  const std::string swap = "template <class T> void swap(T& a, T& b) { T c = a; a = b; b = c; }";
  check_refusal(swap + "kernel void k(global int* p, int x) { swap(x, *p); }",
                {"swap<float>(a, b)"}, cpp);
  check_refusal(swap + "kernel void k(global int* p) { swap(p[0], p[1]); }", {"swap<float>(a, b)"},
                cpp);
  check_refusal("struct S { int x; }; kernel void k(constant S* p) { S s = *p; }",
                {"'global const'"}, cpp);
}

TEST_CASE("CUDA's habits each get a hint") {
  const auto hints = [](const std::string& text, std::string_view words) {
    for (const char* options : {"", "-cl-std=CLC++2021"}) {
      INFO(text, " ", options);
      check_error(Error::Code::invalid_source, {"note: ", words},
                  [&] { translated(text, options); });
    }
  };
  hints("kernel void k(global float* p) { atomic_add(p, 1.0f); }", "atomic_fetch_add_explicit");
  hints("kernel void k(global float* p) { *p += __shfl_down_sync(~0u, *p, 16); }",
        "sub_group_shuffle_down");
  hints("kernel void k(global float3* p) { *p = make_float3(1, 2, 3); }", "(float3)(x, y, z)");
  hints("#include <math.h>\nkernel void k() {}", "need no header");
  CHECK(translated("kernel void k(global float* p, float x) {"
                   "atomic_fetch_add_explicit((global atomic_float*)p, x, memory_order_relaxed); }")
            .warnings.empty());
}

}  // namespace koine::testing
