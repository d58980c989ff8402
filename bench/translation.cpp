// How long translation takes in a running helper, and how that grows. No device takes part.

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cstdlib>
#include <thread>

#include "harness/bench.hpp"
#include "support/formatted.hpp"

namespace koine::bench {
namespace {

/// Functions of 20 lines each, all reached from one kernel.
std::string source_of(int lines) {
  std::string functions;
  std::string calls;
  for (int i = 0; i < lines / 20; ++i) {
    functions += formatted(R"(
float4 step_{0}(global const float4* in, local float* tile, float4 v, int n) {{
  const int me = get_local_id(0);
  float weights[4] = {{0.1f, 0.2f, {0}.5f, 0.4f}};
  for (int i = 0; i < n; ++i) {{
    const float4 other = in[(me + i * {0}) & 1023];
    v.xy += other.zw * weights[i & 3];
    if (dot(v, other) > 1.0f) {{
      v = normalize(v) * sqrt(fabs(other.x));
    }} else {{
      v.z = clamp(v.z + sin(other.y), -1.0f, 1.0f);
    }}
  }}
  tile[me] = v.x + v.w;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint bits = as_uint(tile[(me + 1) % 64]) >> (n + {0});
  v.w = convert_float(bits & 0xff) / 255.0f;
  return v;
}})",
                           i);
    calls += formatted("  v = step_{}(in, tile, v, n);\n", i);
  }
  return functions +
         "\nkernel void k(global const float4* in, global float4* out, int n) {\n  local float "
         "tile[64];\n"
         "  float4 v = in[get_global_id(0)];\n" +
         calls + "  out[get_global_id(0)] = v;\n}\n";
}

/// A changed environment makes the next build start a new helper, and the old one end.
void replace_helper(const std::string& target) {
  static int count = 0;
  ::setenv("KOINE_BENCH_HELPER", std::to_string(++count).c_str(), 1);
  translate({{"empty.cl", ""}}, target);
}

/// The most memory that a worker of the helper takes during `work`.
double peak_megabytes_of(const Work& work, const std::string& target) {
  // A helper leaves its host's children, unless the host adopts orphans.
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  replace_helper(target);
  ::prctl(PR_SET_CHILD_SUBREAPER, 0);
  work();
  // A worker answers before it ends, and counts only once the helper has seen its end.
  std::this_thread::sleep_for(std::chrono::seconds{1});
  replace_helper(target);
  rusage usage{};
  require(::wait3(nullptr, 0, &usage) > 0, "the helper's end");
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

void measure_translation(Bench& bench) {
  struct Case {
    int lines;
    int rounds;
    double most_milliseconds;
    double most_megabytes;
  };
  const auto report = [&](const std::string& name, const char* unit, double value, double most) {
    bench.report({.name = name,
                  .unit = unit,
                  .koine = value,
                  .target = formatted("at most {} {}", most, unit),
                  .meets_target = value <= most});
  };
  // The last targets are the ones before, times ten.
  for (const Case& size :
       {Case{200, 21, 20, 0}, Case{10'000, 5, 300, 200}, Case{100'000, 1, 3000, 2000}}) {
    const Source source{"generated.cl", source_of(size.lines)};
    const Work work = [&] {
      require(translate({source}, bench.device.info().target).signatures.size() == 1,
              "the translation");
    };
    const std::string name = formatted("translate {} lines", size.lines);
    report(name, "ms", 1e3 * race({work}, size.rounds)[0], size.most_milliseconds);
    if (size.most_megabytes > 0) {
      report(name, "MB", peak_megabytes_of(work, bench.device.info().target), size.most_megabytes);
    }
  }
}

const Registration translation{"translation", measure_translation};

}  // namespace
}  // namespace koine::bench
