#include <doctest/doctest.h>

#include "kernels/support/self_check.hpp"

namespace koine::conformance {

TEST_SUITE("other built-ins") {
  TEST_CASE("vector forms of built-in functions") {
    SKIP_UNLESS(!subject().is_llvmpipe,
                "Mesa 22.3 widens a negated int wrongly, without Koine too");
    self_check({"builtins/vector_functions.cl"});
  }
  TEST_CASE("vectors are loaded and stored") {
    SKIP_UNLESS(!subject().is_llvmpipe, "Mesa 22.3 crashes on this source, without Koine too");
    self_check({.file = "builtins/load_and_store.cl", .types = {"char", "float", "ulong"}});
  }
  TEST_CASE("half is a storage format") { self_check({"builtins/half_storage.cl"}); }
  TEST_CASE("asynchronous copies are shared by the group") {
    self_check({.file = "builtins/async_copy.cl",
                .ranges = {Range{10, 3}.local(5, 3)},
                .types = {"short", "float3", "long4"}});
  }
  TEST_CASE("the atomic functions of 1.2 give the old value") {
    self_check({.file = "builtins/atomics.cl", .types = {"int", "uint", "long", "ulong"}});
  }
  TEST_CASE("bit fields") {
    SKIP_UNLESS(!subject().is_reference, "a driver may lack cl_khr_extended_bit_ops");
    self_check({.file = "builtins/bit_fields.cl", .types = {"char", "ushort", "int", "ulong"}});
  }
  TEST_CASE("dot products of bytes") {
    SKIP_UNLESS(!subject().is_reference, "a driver may lack cl_khr_integer_dot_product");
    self_check({"builtins/dot_products.cl"});
  }
  TEST_CASE("AMD's media functions") {
    SKIP_UNLESS(subject().target.starts_with("hip"), "only HIP has them");
    self_check({"builtins/media_ops.cl"});
  }
  TEST_CASE("fast maths keeps its domains") {
    self_check({"builtins/fast_math.cl", "-cl-fast-relaxed-math"});
  }
}

}  // namespace koine::conformance
