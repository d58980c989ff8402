#include "sources.hpp"

namespace koine::testing {
namespace {

std::string warp_kernel(const std::string& attribute, const std::string& body) {
  return "void set(int* to, int x) { *to = x; } int next(int x) { return sub_group_shuffle_down(x, "
         "1); }\n" +
         attribute +
         " kernel void k(global int* p, int n) { int id = get_local_id(0), x = p[id];\n" + body +
         " p[id] = x; }";
}

/// No target has this size of its own.
constexpr const char* eight_lanes = "__attribute__((intel_reqd_sub_group_size(8)))";

}  // namespace

TEST_CASE("a required size of sub-group is refused unless the whole group reaches each exchange") {
  for (const char* body : {
           "if (id >= n) return; x = sub_group_reduce_add(x);",
           "if (get_sub_group_id() == 0) x = next(x);",
           "if (sub_group_any(n)) x = next(x);",
           "int m = 0; set(&m, id); if (m) x = next(x);",
           "if (id) goto past; x = next(x); past:",
           "int m = id; switch (n) { case 0: m = 0; case 1: if (m) x = next(x); }",
           "for (int i = 0; i < n; ++i) { x = next(x); if (id) continue; break; }",
           "x = id && next(x);",
       }) {
    INFO(body);
    check_error(Error::Code::invalid_source,
                {"user.cl:", "'k' requires sub-groups of 8", "'sub_group_"},
                [&] { translated(warp_kernel(eight_lanes, body), "-cl-std=CL3.0"); });
  }
  for (const char* body : {
           "if (n > 3) for (int i = 0; i < p[0]; ++i) x = next(x);",
           "if (id < n) x += get_sub_group_local_id(); x = next(x);",
           "int two[2]; set(two, x); for (int* at = two; at != two + 2; ++at) x += next(*at);",
       }) {
    INFO(body);
    CHECK(
        translated(warp_kernel(eight_lanes, body), "-cl-std=CL3.0 -Wportability").warnings.empty());
  }
  check_refusal("__attribute__((intel_reqd_sub_group_size(24))) kernel void k() {}",
                {"16, 32 or 64"});
  check_refusal(
      warp_kernel(eight_lanes, "x = next(x);") + " kernel void caller(global int* p) { k(p, 1); }",
      {"'caller' calls this kernel"});
}

TEST_CASE("matrix tiles are refused a size of sub-group that is not the device's") {
  check_refusal("#include <koine/matrix.h>\n" + warp_kernel(eight_lanes, "x = matrix_row(0);"),
                {"user.cl:3:", "use MATRIX_LANES"});
}

TEST_CASE("real warps of the required size may diverge, with a warning") {
  const std::vector<std::string> backends = backend_names();
  if (std::ranges::count(backends, "opencl") == 0) return;
  const Source source{"user.cl", warp_kernel("__attribute__((intel_reqd_sub_group_size(32)))",
                                             "if (id < 32) x = next(x);")};
  const Translation native = translate({source}, "opencl:nvidia", "-Wportability");
  CHECK(mentions(native.warnings, "'k' is refused on devices"));
  CHECK(!mentions(native.text, "koine_sized"));
}

TEST_CASE("code that assumes a size of sub-group is warned of") {
  const auto is_warned_of = [](const std::string& body) {
    return mentions(translated(warp_kernel("", body), "-cl-std=CL3.0 -Wportability").warnings,
                    "assumes a size of sub-group");
  };
  CHECK(is_warned_of("for (int d = 16; d > 0; d /= 2) x += sub_group_shuffle_down(x, d);"));
  CHECK(is_warned_of("x = next(x);"));
  CHECK(is_warned_of("x = sub_group_reduce_add(x); if (id % 32 == 0) p[n] = x;"));
  CHECK(!is_warned_of(
      "for (int d = get_sub_group_size() / 2; d > 0; d /= 2) x += sub_group_shuffle_down(x, d);"));
  CHECK(!is_warned_of("x = sub_group_broadcast(x, 0) + sub_group_reduce_add(x);"));
  CHECK(!is_warned_of(
      "x = sub_group_shuffle(x, sub_group_ballot_find_lsb(sub_group_ballot(x > 3)));"));
  CHECK(!is_warned_of("x += id % 32; barrier(CLK_LOCAL_MEM_FENCE);"));
}

}  // namespace koine::testing
