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
  TEST_CASE("half has arithmetic") { self_check({"language/half_arithmetic.cl"}); }
  TEST_CASE("multiply-adds are fused within one expression only") {
    SKIP_UNLESS(!subject().is_reference, "drivers may fuse as they please");
    self_check({"language/contraction.cl"});
  }
}

}  // namespace koine::conformance
