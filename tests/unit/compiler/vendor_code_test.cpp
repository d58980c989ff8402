#include <algorithm>

#include "sources.hpp"

namespace koine::testing {
namespace {

bool is_built_in(std::string_view target) {
  return std::ranges::count(backend_names(), target.substr(0, target.find(':'))) != 0;
}

Translation translated_for(const char* target, const std::string& text,
                           const BuildOptions& options = {}) {
  return translate({{"user.cl", text}}, target, options);
}

std::string kernel_around(const std::string& statement) {
  return "kernel void k(global uint* p) {\n  uint x = p[get_global_id(0)];\n  " + statement +
         "\n  p[get_global_id(0)] = x;\n}\n";
}

const std::string in_ptx = R"(asm("not.b32 %0, %0;" : "+r"(x));)";

TEST_SUITE("vendors' code") {
  TEST_CASE(
      "it is taken on its own vendor's targets, and refused on others if a kernel reaches it") {
    struct Use {
      std::string statement;
      std::string macro;
    };
    const std::vector<Use> uses{{in_ptx, "__KOINE_PTX__"},
                                {R"(asm("v_not_b32 %0, %0" : "+v"(x));)", "__KOINE_AMDGCN__"},
                                {"x = __builtin_amdgcn_readfirstlane(x);", "__KOINE_AMDGCN__"},
                                {"x = amd_bitalign(x, x, 3U);", "__KOINE_AMDGCN__"}};
    for (const auto& [target, own_macro] : {std::pair{"cuda:sm_90", "__KOINE_PTX__"},
                                            {"opencl:nvidia", "__KOINE_PTX__"},
                                            {"hip:gfx90a", "__KOINE_AMDGCN__"},
                                            {"opencl:cpu", ""}}) {
      if (!is_built_in(target)) continue;
      for (const auto& [statement, macro] : uses) {
        const std::string attempt = target + (": " + statement);
        INFO(attempt);
        const std::string source = kernel_around(statement);
        if (macro == own_macro) {
          CHECK(translated_for(target, source).signatures.size() == 1);
          continue;
        }
        check_error(Error::Code::invalid_source, {"user.cl:3:", target, "#if " + macro},
                    [&, on = target] { translated_for(on, source); });
        const std::string unreached = "void unused(uint x) { " + statement + " }\n" +
                                      kernel_around("if (1 > 2) { " + statement + " }");
        CHECK(translated_for(target, unreached).signatures.size() == 1);
      }
    }
  }

  TEST_CASE("macros name the target and its architecture") {
    for (const auto& [target, condition] :
         {std::pair{"cuda:sm_86",
                    "__KOINE_CUDA__ && __KOINE_PTX__ && __KOINE_SM__ == 86 && !__KOINE_AMDGCN__ && "
                    "!__has_builtin(__builtin_amdgcn_perm)"},
          {"hip:gfx90a",
           "__KOINE_HIP__ && __KOINE_AMDGCN__ && __KOINE_GFX__ == 0x90a && cl_amd_media_ops2 && "
           "!__KOINE_PTX__"},
          {"opencl:nvidia", "__KOINE_OPENCL__ && __KOINE_PTX__ && !__KOINE_CUDA__"},
          {"opencl", "__KOINE_OPENCL__ && !__KOINE_PTX__ && !__KOINE_AMDGCN__"}}) {
      if (!is_built_in(target)) continue;
      INFO(std::string{target});
      CHECK(translated_for(target, std::string{"#if "} + condition + "\nkernel void k() {}\n#endif")
                .signatures.size() == 1);
    }
  }

  TEST_CASE("-Wportability points at it, unless another target is given something else") {
    if (!is_built_in("cuda")) return;
    const auto warnings_of = [](const std::string& source) {
      return translated_for("cuda", source, "-Wportability").warnings;
    };
    CHECK(mentions(warnings_of(kernel_around(in_ptx)), "user.cl:3:3: warning"));
    CHECK(mentions(warnings_of("#ifndef GUARD\n" + kernel_around(in_ptx) + "#endif"),
                   "__KOINE_PTX__"));
    CHECK(warnings_of(kernel_around("\n#if __KOINE_SM__ > 70\n" + in_ptx + "\n#endif")).empty());
    CHECK(warnings_of("#if 1\n#define NOT " + in_ptx + "\n#else\n#endif\n" + kernel_around("NOT"))
              .empty());
    CHECK(warnings_of("uint f(uint x) { " + in_ptx + " return x; }\n" +
                      kernel_around("\n#ifdef SLOW\nx = ~x;\n#else\nx = f(x);\n#endif"))
              .empty());
  }

  TEST_CASE("-Wportability counts a matrix stage alike for every target") {
    for (const char* target : {"opencl:nvidia", "cuda:sm_80", "cuda:sm_90", "hip:gfx90a"}) {
      if (!is_built_in(target)) continue;
      INFO(std::string{target});
      const auto warnings_with = [&](const std::string& more) {
        const std::string source = "#include <koine/matrix_block.h>\n" +
                                   kernel_around("local matrix_stage s; local char " + more + ";");
        return translated_for(target, source, "-Wportability").warnings;
      };
      CHECK(warnings_with("more[2048]").empty());
      CHECK(mentions(warnings_with("more[2049]"), "32769 bytes of local memory"));
    }
  }

  TEST_CASE("a kernel that has it keeps one work-item a thread, and does not start early") {
    if (!is_built_in("cuda")) return;
    const std::string plain = translated_for("cuda:sm_90", kernel_around("x = ~x;")).text;
    const std::string own = translated_for("cuda:sm_90", kernel_around(in_ptx)).text;
    CHECK((mentions(plain, "k_by_") && mentions(plain, "griddepcontrol")));
    CHECK_FALSE((mentions(own, "k_by_") || mentions(own, "griddepcontrol")));
  }

  TEST_CASE("NVIDIA's compiler is not given restrict on a pointer that may merge with another") {
    if (!is_built_in("cuda")) return;
    const std::string text = translated_for("cuda", R"(
      global int* pick(int first, global int* x, global int* y) { return first ? x : y; }
      void bump(global int* p) { ++*p; }
      kernel void k(global int* restrict a, global int* restrict b, global int* restrict c, global int* restrict d) {
        *pick(*c, a + 1, &b[2]) = 1;
        bump(c);
        bump(d);
      })")
                                 .text;
    CHECK_FALSE((mentions(text, "__restrict__ a") || mentions(text, "__restrict__ b")));
    CHECK((mentions(text, "__restrict__ c") && mentions(text, "__restrict__ d")));
  }

  TEST_CASE("buffers keep restrict unless a load from one that is written may merge with another") {
    if (!is_built_in("cuda")) return;
    const auto keeps_restrict = [](const std::string& body) {
      const std::string source =
          "kernel void k(global int* restrict a, global const int* restrict b, "
          "global const int* restrict c, int n) { int i = get_global_id(0); " +
          body + " }";
      return mentions(translated_for("cuda", source).text, "__restrict__ b");
    };
    CHECK(keeps_restrict("a[i] = n ? b[i] : c[i];"));
    CHECK(keeps_restrict("int s = a[i]; while (--n) s += b[n] * c[n]; a[i] = s;"));
    CHECK(keeps_restrict("if (i < n) a[i] += b[i];"));
    CHECK(keeps_restrict("local int t[8]; t[i] = 1; a[i] += n ? b[i] : t[n];"));
    CHECK_FALSE(keeps_restrict("a[i] = n ? b[i] : a[n];"));
    CHECK_FALSE(keeps_restrict("int x = a[n]; if (n) x = b[i]; a[i] = x;"));
  }

  TEST_CASE("an operand that PTX cannot take is refused by name") {
    check_refusal(kernel_around(R"(asm("st.u32 %0, 1;" : "=m"(x));)"),
                  {"user.cl:3:", "constraint 'm'"});
    check_refusal(kernel_around(R"(asm("mov.b32 %0, %1;" : "=r"(x) : "r"((uint4)x));)"),
                  {"'uint4'", "'r'"});
  }

  TEST_CASE("a source's own functions of the extensions' names keep their meaning") {
    const std::string text =
        translated("uint bit_reverse(int x) { return 77; }\nuint amd_bfe(uint x) { return 88; }\n" +
                   kernel_around("x = bit_reverse(x) + amd_bfe(x);"))
            .text;
    CHECK((mentions(text, "77") && mentions(text, "88")));
    CHECK(mentions(translated("constant uchar bit_reverse[] = {0, 99};\n" +
                              kernel_around("x = bit_reverse[x] + bitfield_insert(x, x, 1U, 2U);"))
                       .text,
                   "99"));
  }

  TEST_CASE("the limit on registers is a number") {
    CHECK(translated(kernel_around(""), "-cl-nv-maxrregcount 32 -cl-nv-opt-level 3 -cl-nv-verbose")
              .warnings.empty());
    check_error(Error::Code::invalid_options, {"-cl-nv-maxrregcount", "'many'"},
                [] { translated(kernel_around(""), "-cl-nv-maxrregcount=many"); });
  }
}

TEST_CASE("each AMD GPU gets its own matrix instruction, and a kernel asks once if it may use it") {
  if (!is_built_in("hip")) return;
  const std::string source = R"(#include <koine/matrix.h>
    kernel void k(global const char* x, global int* y, int n) {
      matrix_a_char a; matrix_b_char b; matrix_sum_int sum;
      matrix_fill(&sum, matrix_is_accelerated());
      matrix_load(&a, x, 16, MATRIX_ROW_MAJOR);
      matrix_load(&b, x, 16, MATRIX_ROW_MAJOR);
      while (n-- > 0) matrix_mad(&sum, &a, &b);
      matrix_store(&sum, y, 16, MATRIX_ROW_MAJOR);
    })";
  const std::string probe = "koine_probe_matrix_instructions(";
  for (const auto& [target, instruction] : {std::pair{"hip:gfx90a", "mfma_i32_16x16x16i8("},
                                            {"hip:gfx942", "mfma_i32_16x16x32_i8("},
                                            {"hip:gfx1100", "wmma_i32_16x16x16_iu8_w32("},
                                            {"hip:gfx1200", "wmma_i32_16x16x16_iu8_w32_gfx12("}}) {
    INFO(std::string{target});
    const std::string text = translated_for(target, source).text;
    CHECK(mentions(text, instruction));
    const std::size_t definition = text.find(probe);
    REQUIRE(definition != std::string::npos);
    CHECK(text.find(probe, definition + 1) == text.rfind("if (" + probe) + 4);
  }
  CHECK(!mentions(translated_for("hip:gfx1030", source).text, probe));
}

}  // namespace
}  // namespace koine::testing
