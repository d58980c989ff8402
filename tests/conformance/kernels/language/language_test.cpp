#include <doctest/doctest.h>

#include "kernels/support/self_check.hpp"

namespace koine::conformance {

TEST_SUITE("language") {
  TEST_CASE("operators work lane by lane") {
    self_check(
        {.file = "language/vector_operators.cl", .types = {"char", "short", "uint", "long"}});
  }
  TEST_CASE("literals and swizzles") { self_check({"language/swizzles.cl"}); }
  TEST_CASE("records and constants have OpenCL's layout") { self_check({"language/layout.cl"}); }
  TEST_CASE("C99 keeps its meaning") { self_check({"language/c99.cl"}); }
  TEST_CASE("a lane that has no right answer spoils no other") {
    self_check({.file = "language/failed_lanes.cl",
                .types = {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"}});
  }
  TEST_CASE("narrow minima and maxima") { self_check({"language/narrow_extrema.cl"}); }
  TEST_CASE("bytes that pass through calls") { self_check({"language/passed_bytes.cl"}); }
  TEST_CASE("operands are evaluated in one order") {
    SKIP_UNLESS(!subject().is_reference, "drivers may choose their own");
    self_check({"language/unspecified_order.cl"});
  }
  TEST_CASE("volatile objects") {
    SKIP_UNLESS(!subject().is_llvmpipe, "Mesa 22.3 crashes on this source, without Koine too");
    const SelfCheck check{"language/volatile_objects.cl"};
    self_check(check);
    std::vector<std::uint64_t> addresses(3);
    run(source_of(check), "note_addresses", 1, addresses);
    CHECK(addresses[0] % 16 == 0);
    CHECK(addresses[1] % 128 == 0);
  }
  TEST_CASE("constant tables with padding") { self_check({"language/tables.cl"}); }
  TEST_CASE("constant tables with addresses") {
    self_check({"language/linked_tables.cl", "-cl-std=CL2.0"});
  }
  TEST_CASE("objects of no size") { self_check({"language/empty_objects.cl"}); }
  TEST_CASE("overloads stand beside the built-ins") {
    SKIP_UNLESS(!subject().is_reference, "some drivers hide the built-ins");
    self_check({"language/overloads.cl"});
  }
  TEST_CASE("Clang's general built-ins") {
    SKIP_UNLESS(!subject().is_reference, "a driver has others");
    self_check({"language/clang_builtins.cl"});
  }
  TEST_CASE("a vendor's own instructions, or the portable code beside them") {
    SKIP_UNLESS(!subject().is_reference, "a driver has other macros");
    SKIP_UNLESS(!subject().is_stand_in, "it lacks the instructions");
    const bool has_wide_registers = subject().is_real_gpu && subject().target == "cuda:sm_90";
    self_check({"language/vendor_code.cl",
                has_wide_registers ? "-cl-std=CL2.0 -DWIDE_REGISTERS" : "-cl-std=CL2.0",
                {Range{24}.local(8)}});
  }
  TEST_CASE("half has arithmetic") { self_check({"language/half_arithmetic.cl"}); }
  TEST_CASE("multiply-adds are fused within one expression only") {
    SKIP_UNLESS(!subject().is_reference, "drivers may fuse as they please");
    self_check({"language/contraction.cl"});
  }
}

}  // namespace koine::conformance
