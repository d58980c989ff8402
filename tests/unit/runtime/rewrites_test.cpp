// What the optimiser makes of a kernel, and what it says stands in its way. tests/conformance and
// tests/differential check the results.

#include "runtime/program/build.hpp"
#include "runtime/program/request.hpp"
#include "support/checks.hpp"
#include "support/text.hpp"

namespace koine::detail {
namespace {

using FactKind = module::Fact::Kind;

struct Outcome {
  std::string best;  ///< The summary of the most rewritten variant, and its text.
  std::string text;
  std::string obstacles;
};

/// For a range of 256 by 256, or of 65,536, with `n` = 256.
Outcome rewritten(const std::string& body, bool is_unshared = true, const char* options = "") {
  const bool has_rows = body.find(" y") != std::string::npos;
  const std::string source =
      "kernel void k(global float* out, global const float* in, global int* bins, int n) {\n"
      "int x = get_global_id(0)" +
      std::string{has_rows ? ", y = get_global_id(1)" : ""} + ";\n" + body + "}";
  module::Request request =
      request_for({Unit{{{"k.cl", source}}, options}}, "opencl", module::Request::Stage::translate);
  std::vector<module::Fact> facts{{FactKind::global_size, 0, has_rows ? 256U : 65536U},
                                  {FactKind::local_size, 0, has_rows ? 16U : 256U},
                                  {FactKind::local_size, 1, has_rows ? 16U : 1U},
                                  {FactKind::local_size, 2, 1},
                                  {FactKind::aligned, 0},
                                  {FactKind::aligned, 1},
                                  {FactKind::unshared, 2},
                                  {FactKind::buffer_size, 2, 1024},
                                  {FactKind::integer, 3, 256}};
  if (is_unshared) facts.push_back({FactKind::unshared, 0});
  request.specialization = {"k", facts};
  const module::Module module = compile(request);
  REQUIRE_FALSE(module.rewrites.empty());
  return {module.rewrites[0].summary, text_of(module, {module.rewrites[0].variant.unit}),
          joined(module.obstacles, "\n")};
}

bool mentions(const std::string& text, const char* words) { return text.find(words) != text.npos; }

TEST_SUITE("rewrites" * doctest::skip(std::ranges::count(backend_names(), "opencl") == 0)) {
  TEST_CASE("each pattern of access gets its rewrite") {
    const std::pair<const char*, const char*> cases[]{
        {"if (x < n * n) out[x] = 2 * in[x];", "4 adjacent work-items a thread, wide accesses"},
        {"out[x * n + y] = in[y * n + x];", "4 x 4 work-items a thread, wide accesses"},
        {"for (int k = 0; k < n; ++k) out[ y * n + x] += in[y * n + k] * in[k * n + x];",
         "4 x 4 work-items a thread, shared loads, wide accesses"},
        {"float s = 0; for (int j = 0; j < n; ++j) s += in[x * n + j]; out[x] = s;",
         "rows through local memory"},
        {"atomic_inc(&bins[(int)in[x]]);", "counters in local memory"},
        {"x = get_group_id(0) * 256 + get_local_id(0); out[x] = in[x];",
         "4 adjacent work-items a thread, wide accesses"},
        {"local float a[256]; a[x % 256] = in[x]; barrier(CLK_LOCAL_MEM_FENCE); out[x] = a[7];",
         "4 work-items of a group a thread, shared loads, groups of 64"}};
    for (const auto& [body, summary] : cases) {
      const Outcome outcome = rewritten(body);
      CHECK_MESSAGE(mentions(outcome.best, summary), outcome.best);
      CHECK(outcome.obstacles == "");
    }
  }

  TEST_CASE("a sum stays in a register only if nothing else can reach its buffer") {
    const char* body = "for (int k = 0; k < n; ++k) out[x] += in[k];";
    CHECK(mentions(rewritten(body).text, "float kept"));
    const Outcome shared = rewritten(body, false);
    CHECK_FALSE(mentions(shared.text, "float kept"));
    CHECK_FALSE(mentions(shared.text, "restrict"));
    CHECK(mentions(shared.obstacles, "'out' may overlap another argument"));
  }

  TEST_CASE("counters that are read, or updated in two ways, stay in global memory") {
    for (const char* body : {"atomic_inc(bins); out[x] = bins[1];", "out[atomic_inc(bins)] = 1;",
                             "atomic_inc(bins); atomic_max(bins + 1, x);"}) {
      CHECK_FALSE(mentions(rewritten(body).best, "counters"));
    }
  }

  TEST_CASE("a known value is hidden where it would reach a division, and only there") {
    CHECK(mentions(rewritten("out[x] = in[x] / n;").text, "work_dim"));
    CHECK(mentions(rewritten("float d = n > 3 ? 3 : in[0]; out[x] = in[x] / d;").text, "work_dim"));
    CHECK_FALSE(mentions(rewritten("float d; if (x < n) { d = 3; out[x] = in[x] / d * n; }").text,
                         "work_dim"));
  }

  TEST_CASE("an obstacle is named at its line") {
    const std::pair<const char*, const char*> cases[]{
        {"\nout[atomic_inc(bins)] = 1;", "k.cl:4: one work-item a thread, since a collective"},
        {"\nif (x < n) barrier(CLK_LOCAL_MEM_FENCE);",
         "k.cl:4: one work-item a thread, since a barrier"},
        {"for (int j = 0; j < n; ++j)\nif (in[j] > x) return;", "k.cl:4: one work-item a thread"},
        {"for (int j = 1; j < 9; ++j)\nout[x] += in[j] / j;", "k.cl:4: only the local size may"},
        {"again: if (--n) goto again;",
         "k.cl:3: only the local size may change, since it uses goto"},
        {"*(global float*)((ulong)out + 4 * x) = 1;", "k.cl:1: buffers may overlap"}};
    for (const auto& [body, obstacle] : cases) {
      const std::string obstacles = rewritten(body).obstacles;
      CHECK_MESSAGE(mentions(obstacles, obstacle), obstacles);
    }
    CHECK(
        mentions(rewritten("out[x] = in[x];", true, "-cl-mad-enable").obstacles, "-cl-mad-enable"));
  }
}

}  // namespace
}  // namespace koine::detail
