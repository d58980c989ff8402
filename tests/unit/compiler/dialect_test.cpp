#include "sources.hpp"

namespace koine::testing {
namespace {

TEST_SUITE("dialect") {
  TEST_CASE("assert is Koine's only where the source has none of its own") {
    const auto reports = [](const std::string& before) {
      return mentions(translated(before + "\nkernel void k(global int* x) { assert(*x); }").text,
                      "koine_fail");
    };
    CHECK(reports(""));
    CHECK(reports("#include <assert.h>"));
    CHECK(reports("struct S { int assert; }; void f(int assert) {}"));
    CHECK_FALSE(reports("#define NDEBUG"));
    CHECK_FALSE(reports("#define assert(x) (void)0"));
    CHECK_FALSE(reports("void assert(int x) {}"));
  }

  TEST_CASE("C's headers give a struct the layout that it has on the host") {
    struct Shared {
      std::int8_t a;
      bool b;
      std::uint16_t c;
      std::int64_t d;
      std::uint32_t e;
      std::size_t f;
    };
    const std::string source = R"(
      #include <assert.h>
      #include <stdbool.h>
      #include <stddef.h>
      #include <stdint.h>
      struct Shared { int8_t a; bool b; uint16_t c; int64_t d; uint32_t e; size_t f; };
      static_assert(sizeof(struct Shared) == SIZE && offsetof(struct Shared, e) == OFFSET, "");
      static_assert(INT8_MIN == -128 && UINT16_MAX == 0xffff && INT32_MIN == -0x80000000L, "");
      static_assert(INT64_MAX == ~0UL >> 1 && SIZE_MAX == ~0UL && UINT64_C(1) << 63 > 0, "");
      kernel void k(global struct Shared* s, global int8_t* p) { s->d = vload4(0, p).x; })";
    BuildOptions options;
    options.define("SIZE", sizeof(Shared)).define("OFFSET", offsetof(Shared, e));
    CHECK(translated(source, options).warnings.empty());
  }

  TEST_CASE("an error has its file, line, column and source line") {
    check_refusal("kernel void k(global int *out) {\n  *out = missing;\n}",
                  {"user.cl:2:10: error", "'missing'", "*out = missing;"});
  }

  TEST_CASE("what is outside the dialect is refused with the portable way") {
    check_refusal(
        "int odd(int n);\nint even(int n) { return n == 0 || odd(n - 1); }\n"
        "int odd(int n) { return n != 0 && even(n - 1); }\n"
        "kernel void k(global int *out) { *out = even(4); }",
        {"user.cl:3:35", "recursive", "write a loop"});
    check_refusal("kernel void k(global int *x) {\n  *x = intel_sub_group_shuffle(*x, 1);\n}",
                  {"user.cl:2:8", "use sub_group_shuffle"});
    check_refusal("kernel void k(global uint *x) {\n  *x = arm_dot(*x, 1u);\n}",
                  {"user.cl:2:8", "vendor's extensions"});
    check_refusal("kernel void k(int n) {\n  if (n) { local int a[4]; }\n}",
                  {"user.cl:2:22", "outermost block"});
    check_refusal("kernel void k(int n) {\n  int a[n];\n}",
                  {"user.cl:2:9", "give the size with -D"});
    check_refusal("kernel void k(int n) {\n  switch (n) { case 1 ... 3: break; }\n}",
                  {"user.cl:2:23", "list the cases"});
    check_refusal("int elsewhere(void);\nkernel void k(global int *x) { *x = elsewhere(); }",
                  {"user.cl:2:37", "not defined"});
  }

  TEST_CASE("a printf that cannot match its format is refused") {
    check_refusal("kernel void k() { printf(\"%d and %d\", 1); }",
                  {"user.cl:1:19", "no argument for '%d'"});
    check_refusal("kernel void k() { printf(\"%v4d\", (int2)(1)); }", {"'int2'", "'%v4d'"});
    check_refusal("kernel void k() { printf(\"%*d\", 3, 1); }", {"'%*' is no conversion"});
    check_refusal("kernel void k(constant char *format) { printf(format, 1); }",
                  {"string literal"});
  }

  TEST_CASE("what real drivers let pass is a warning") {
    const Translation result = translated(
        "twice(int x) { return 2 * x; }\n"
        "kernel void k(long address) { global int *p = address; *p = twice(1); }");
    CHECK(mentions(result.warnings, "user.cl:1:1: warning: type specifier missing"));
    CHECK(mentions(result.warnings, "integer to pointer conversion"));
    check_refusal("kernel void k(global char *c) { *c = 1000; }", {"error", "changes value"},
                  "-Werror");
    CHECK(translated("kernel void k(global char *c) { *c = 1000; }", "-w").warnings.empty());
  }

  TEST_CASE("a source is 1.2 if it can be, and 3.0 otherwise") {
    const std::string version =
        "kernel void k(global int *out) { %; *out = __OPENCL_C_VERSION__; }";
    const auto with = [&](const std::string& statement) {
      return std::string{version}.replace(version.find('%'), 1, statement);
    };
    CHECK(mentions(translated(with("int pipe = 0")).text, "*out = 120"));
    CHECK(mentions(translated(with("int *generic_pointer = out")).text, "*out = 300"));
    CHECK(mentions(translated(with(""), "-cl-std=cl2.0").text, "*out = 200"));
    check_refusal(with("int *generic_pointer = out"), {"address space"}, "-cl-std=CL1.2");
    check_refusal(with("int *p = out, *q = out; typo"), {"'typo'", "1:58"});
    std::string many_errors = "{ int *p = out; }";
    for (int i = 0; i < 5; ++i) many_errors += many_errors;
    for (int i = 0; i < 25; ++i) many_errors += "typo;";
    check_refusal(with(many_errors), {"'typo'"});
  }

  TEST_CASE("the predefined macros tell what Koine offers, not what Clang's SPIR target does") {
    translated(R"(
#if defined(__SPIR__) || defined(cl_intel_subgroups) || (defined(cl_amd_media_ops) && !__KOINE_HIP__) || defined(__FAST_RELAXED_MATH__)
#error too much
#endif
#if __OPENCL_VERSION__ != 120 || !__ENDIAN_LITTLE__ || !cl_khr_fp64 || !cl_khr_fp16 || !__KOINE__
#error too little
#endif
constant float nothing = NAN;
typedef char long_long_has_64_bits[sizeof(1ULL) == 8 ? 1 : -1];
)");
    check_refusal("#ifdef __FAST_RELAXED_MATH__\n#error fast\n#endif", {"fast"},
                  "-cl-fast-relaxed-math");
  }

  TEST_CASE("a thread runs several work-items only if their private arrays are small") {
    const auto text_for = [](const char* size) {
      const Source source{"k.cl",
                          "kernel void k(global uchar* x) { int t[N] = {1}; size_t i = "
                          "get_global_id(0); x[i] = t[x[i]]; }"};
      return translate({source}, backend_names().front(), std::string{"-DN="} + size).text;
    };
    CHECK(mentions(text_for("4"), "k_by_"));
    CHECK_FALSE(mentions(text_for("256"), "k_by_"));
  }

  TEST_CASE("build options") {
    const std::string source = "kernel void k(global double *out) { *out = VALUE; }";
    CHECK(mentions(translated(source, "-D VALUE=0.1 -cl-mad-enable -cl-no-signed-zeros").text,
                   "= 0.1;"));
    CHECK(mentions(translated(source, "-DVALUE=sizeof(0.1) -cl-single-precision-constant").text,
                   "= 4.0;"));
    for (const char* wrong : {"-cl-faster", "-cl-std=CL4.0", "-D", "-koine-items-per-thread=0",
                              "-koine-rewrite=-1", "-load"}) {
      check_error(Error::Code::invalid_options, {}, [&] { translated(source, wrong); });
    }
    check_error(Error::Code::invalid_options, {"metal"},
                [&] { translate({{"user.cl", source}}, "metal"); });
  }

  TEST_CASE("a signature has the types as the host must lay them out") {
    const Signature kernel = translated(R"(
typedef float real;
typedef struct { char tag; real weights[2][3]; float3 position; } Particle;
kernel void k(global const real *restrict x, Particle p, local uchar4 *spare, unsigned n) {}
)")
                                 .signatures.at(0);
    REQUIRE(kernel.parameters.size() == 4);
    CHECK(kernel.parameters[0].spelling == "real*");
    CHECK((kernel.parameters[0].is_const && kernel.parameters[0].is_restrict));
    CHECK(kernel.parameters[1].type.size == 48);
    CHECK(kernel.parameters[2].kind == Parameter::Kind::local_pointer);
    CHECK(kernel.parameters[2].type.lanes == 4);
    CHECK(kernel.parameters[3].spelling == "uint");
    CHECK(kernel.records.at(0).fields.at(1).extents == std::vector<std::uint64_t>{2, 3});
    CHECK(kernel.records.at(0).fields.at(2).offset == 32);
  }
}

}  // namespace
}  // namespace koine::testing
