#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <random>

#include "kernels/support/table.hpp"

namespace koine::conformance {
namespace {

using Wide = __int128_t;

std::vector<Sample> integer_samples(const Number& type) {
  const Value half_width = Value(std::uint64_t{1} << (type.bits / 2));
  std::vector<Value> edges{0,
                           1,
                           2,
                           -1,
                           Value(type.bits),
                           half_width,
                           type.lowest(),
                           type.lowest() + 1,
                           type.highest(),
                           type.highest() - 1};
  for (Value& edge : edges) edge = type.decode(type.encode(edge));

  std::vector<Sample> samples;
  for (const Value x : edges) {
    for (const Value y : edges) {
      for (const Value z : {edges[0], edges[1], edges[3], type.lowest(), type.highest()})
        samples.push_back({x, y, z});
    }
  }
  std::mt19937_64 random{1};
  const auto any_magnitude = [&] {
    const std::uint64_t bits = random() >> (64 - type.bits);
    const std::uint64_t shorter = bits >> random() % static_cast<unsigned>(type.bits);
    return type.decode(std::array{bits, shorter, ~shorter}[random() % 3]);
  };
  for (std::size_t i = random_sample_count(); i > 0; --i)
    samples.push_back({any_magnitude(), any_magnitude(), any_magnitude()});
  return samples;
}

std::vector<Row> integer_rows(const Number& type) {
  const int bits = type.bits;
  const auto pattern = [=](Wide x) {
    return static_cast<std::uint64_t>(x) << (64 - bits) >> (64 - bits);
  };
  const auto saturate = [=](Wide x) {
    return std::clamp(x, Wide(type.lowest()), Wide(type.highest()));
  };
  // The product of two ulongs needs the sign bit.
  const auto product = [](Wide x, Wide y) { return Wide(__uint128_t(x) * __uint128_t(y)); };
  const auto count = [=](Wide x) { return static_cast<int>(x & (bits - 1)); };

  std::vector<Row> rows;
  // The result wraps to its type.
  const auto add = [&](const std::string& expression, const Number& result,
                       const std::function<Wide(Wide, Wide, Wide)>& exact) {
    rows.push_back({expression, result, [=](const Sample& s) {
                      return result.decode(
                          static_cast<std::uint64_t>(exact(Wide(s.x), Wide(s.y), Wide(s.z))));
                    }});
  };
  add("abs(x)", unsigned_of(type), [](Wide x, Wide, Wide) { return std::max(x, -x); });
  add("abs_diff(x, y)", unsigned_of(type),
      [](Wide x, Wide y, Wide) { return std::max(x - y, y - x); });
  add("add_sat(x, y)", type, [=](Wide x, Wide y, Wide) { return saturate(x + y); });
  add("sub_sat(x, y)", type, [=](Wide x, Wide y, Wide) { return saturate(x - y); });
  add("hadd(x, y)", type, [](Wide x, Wide y, Wide) { return (x + y) >> 1; });
  add("rhadd(x, y)", type, [](Wide x, Wide y, Wide) { return (x + y + 1) >> 1; });
  add("max(x, y)", type, [](Wide x, Wide y, Wide) { return std::max(x, y); });
  add("min(x, y)", type, [](Wide x, Wide y, Wide) { return std::min(x, y); });
  add("clamp(x, min(y, z), max(y, z))", type,
      [](Wide x, Wide y, Wide z) { return std::clamp(x, std::min(y, z), std::max(y, z)); });
  add("clz(x)", type,
      [=](Wide x, Wide, Wide) { return std::countl_zero(pattern(x)) - (64 - bits); });
  add("ctz(x)", type,
      [=](Wide x, Wide, Wide) { return std::min(std::countr_zero(pattern(x)), bits); });
  add("popcount(x)", type, [=](Wide x, Wide, Wide) { return std::popcount(pattern(x)); });
  add("mul_hi(x, y)", type, [=](Wide x, Wide y, Wide) { return product(x, y) >> bits; });
  add("mad_hi(x, y, z)", type, [=](Wide x, Wide y, Wide z) { return (product(x, y) >> bits) + z; });
  add("mad_sat(x, y, z)", type, [=](Wide x, Wide y, Wide z) {
    return Value(x) * Value(y) > 0x1p126L ? Wide(type.highest()) : saturate(x * y + z);
  });
  add("rotate(x, y)", type, [=](Wide x, Wide y, Wide) {
    return Wide{pattern(x)} << count(y) | Wide{pattern(x)} >> (bits - count(y));
  });
  add("bitselect(x, y, z)", type, [](Wide x, Wide y, Wide z) { return (x & ~z) | (y & z); });
  if (bits < 64) {
    const Number& doubled = *(std::ranges::find(integer_types, type) + 2);
    add("upsample(x, as_" + std::string{unsigned_of(type).name} + "$(y))", doubled,
        [=](Wide x, Wide y, Wide) { return x << bits | pattern(y); });
  }
  if (bits >= 32) {
    add("x << y", type, [=](Wide x, Wide y, Wide) { return x << count(y); });
    add("x >> y", type, [=](Wide x, Wide y, Wide) { return x >> count(y); });
  }
  if (bits == 32) {
    add("mul24(x >> 8, y >> 8)", type, [](Wide x, Wide y, Wide) { return (x >> 8) * (y >> 8); });
    add("mad24(x >> 8, y >> 8, z)", type,
        [](Wide x, Wide y, Wide z) { return (x >> 8) * (y >> 8) + z; });
  }
  return rows;
}

}  // namespace

TEST_SUITE("integer functions") {
  TEST_CASE("integer functions are exact at every edge") {
    std::vector<Table> tables;
    for (const int lanes : lane_counts()) {
      for (const Number& type : integer_types)
        tables.push_back({type, integer_samples(type), integer_rows(type), lanes});
    }
    check_tables(tables);
  }
}

}  // namespace koine::conformance
