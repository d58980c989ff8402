#include <regex>

#include "sources.hpp"
#include "support/formatted.hpp"

namespace koine::testing {
namespace {

bool lacks_opencl() {
  if (std::ranges::count(backend_names(), "opencl") != 0) return false;
  MESSAGE("skipped: its back end is not built");
  return true;
}

TEST_SUITE("passes") {
  TEST_CASE("the dump shows the tree after each pass that changes it") {
    for (const std::string& backend : backend_names()) {
      const std::string dump = translate({{"k.cl", R"(global int total;
        kernel void k(global float4* x, int n) {
          local int shared[2];
          shared[get_local_id(0)] = total / n;
          printf("%d", shared[0]);
          x[get_global_id(0)] += x[1] * x[2];
        })"}},
                                         backend, "-koine-dump-passes -koine-check=bounds")
                                   .warnings;
      for (const char* pass : {"parsing", "fuse_multiply_adds", "lower_printf", "check_bounds",
                               "guard_divisions", "lower_work_item_queries", "link_builtins",
                               "gather_program_variables", "pass_ambient_variables"}) {
        INFO(backend, ": ", pass);
        CHECK(mentions(dump, formatted("// After {}:\n", pass)));
      }
      CHECK_FALSE(mentions(dump, "// After lower_half"));
    }
  }

  TEST_CASE("checks do not change what is fused") {
    const std::string source = R"(kernel void k(global float* a) {
      a[0] += 1 ? a[1] * a[1] : 0.0f;
      a[2] = (0, a[1] * a[1]) + a[3];
    })";
    const auto fusions = [&](const char* options) {
      const std::string text = translated(source, options).text;
      const std::regex call{"fmaf?[(]"};
      return std::distance(std::sregex_iterator{text.begin(), text.end(), call}, {});
    };
    CHECK(fusions("-w") == 1);
    CHECK(fusions("-w -g -koine-check=bounds") == 1);
  }

  TEST_CASE("an OpenCL driver's barrier and fence get only literal flags") {
    if (lacks_opencl()) return;
    const std::string text = translate({{"k.cl", R"(kernel void k(int flags) {
      barrier(flags);
      mem_fence(flags);
      work_group_barrier(CLK_LOCAL_MEM_FENCE);
      work_group_barrier(CLK_IMAGE_MEM_FENCE, memory_scope_work_group);
    })"}},
                                       "opencl")
                                 .text;
    CHECK(mentions(text, "barrier(1U)"));
    CHECK_FALSE(std::regex_search(text, std::regex{"[^_](barrier|mem_fence)[(](?![13]U|CLK_)"}));
  }

  TEST_CASE("a driver of which nothing is known is asked only for what the program needs") {
    if (lacks_opencl()) return;
    const auto needs = [](const std::string& statement, const char* what) {
      const std::string source =
          "kernel void k(global atomic_int* p, local atomic_int* q, global long* wide) {" +
          statement + ";}";
      return mentions(translate({{"k.cl", source}}, "opencl").text,
                      std::string{"Koine needs "} + what);
    };
    CHECK(needs("atomic_fetch_add(p, 1)", "a way to order"));
    CHECK(needs("atomic_load_explicit(p, memory_order_acquire)", "a way to order"));
    CHECK(needs("work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device)", "a way to order"));
    CHECK(needs("atom_add(wide, 1L)", "cl_khr_int64_base_atomics"));
    CHECK_FALSE(needs("atomic_fetch_add(q, 1); printf(\"%d\", 1); assert(*wide)", ""));
    CHECK_FALSE(needs("atomic_fetch_add_explicit(p, 1, memory_order_relaxed)", ""));
    CHECK_FALSE(
        needs("atomic_store_explicit(p, 1, memory_order_release, memory_scope_work_group)", ""));
  }
}

}  // namespace
}  // namespace koine::testing
