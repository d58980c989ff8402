#include "support/difference.hpp"

#include <doctest/doctest.h>

#include <cfloat>

namespace koine {
namespace {

/// The index of the first element that is not the same; -1 if there is none.
int first_wrong(const std::vector<float>& reference, const std::vector<float>& other,
                const Tolerance& tolerance,
                const ElementLayout& layout = ElementLayout{Scalar::f32}) {
  const auto place = difference_between(layout, std::as_bytes(std::span{reference}),
                                        std::as_bytes(std::span{other}), tolerance)
                         .first_intolerable;
  return place ? static_cast<int>(place->index) : -1;
}

constexpr Tolerance tuners{.fraction = 1e-4};

}  // namespace

TEST_CASE("each number is judged by its own size") {
  CHECK(first_wrong({FLT_MAX, FLT_MAX, FLT_MAX, 5}, {FLT_MAX, FLT_MAX, FLT_MAX, 6}, tuners) == 3);
  CHECK(first_wrong({1e30F, 2e30F, 5}, {1.00001e30F, 2.00001e30F, 6}, tuners) == 2);
  CHECK(first_wrong({1e-30F, 1e30F}, {1.00001e-30F, 1.00001e30F}, tuners) == -1);
  CHECK(first_wrong({0, 1}, {1e-30F, 1}, tuners) == 0);
  CHECK(first_wrong({1, 1}, {1 + FLT_EPSILON, 1 + 3 * FLT_EPSILON}, {.ulps = 2}) == 1);
}

TEST_CASE("a sum that has cancelled may be off by as much as its neighbours") {
  const std::vector<float> sums{3, -2, 1e-7F, 4, 5};
  CHECK(first_wrong(sums, {3.00001F, -2.00001F, -1e-5F, 4.00001F, 5.00001F}, tuners) == -1);
  CHECK(first_wrong(sums, {3.00001F, -2.00001F, -1e-3F, 4.00001F, 5.00001F}, tuners) == 2);
}

TEST_CASE("no tolerance makes a number the same as a NaN or an infinity") {
  const Tolerance wide{.fraction = 1e30};
  CHECK(first_wrong({NAN, 0, INFINITY}, {-NAN, -0.0F, INFINITY}, {}) == -1);
  for (const float special : {NAN, INFINITY}) {
    CHECK(first_wrong({special}, {1}, wide) == 0);
    CHECK(first_wrong({1}, {special}, wide) == 0);
  }
}

TEST_CASE("padding is left out, and every member of a union counts") {
  const Type real{Type::Kind::number, "float", Scalar::f32, 1, 4};
  const Type padded{Type::Kind::record, "Padded", Scalar::u8, 1, 8};
  const ElementLayout as_struct{padded, {.records = {{padded, false, {{"x", real, 0}}}}}};
  CHECK(first_wrong({1, 2}, {1.00001F, 9}, tuners, as_struct) == -1);
  const ElementLayout as_union{
      padded, {.records = {{padded, true, {{"x", real, 0}, {"both", real, 0, {2}}}}}}};
  CHECK(first_wrong({1, 2}, {1, 9}, tuners, as_union) == 0);
}

}  // namespace koine
