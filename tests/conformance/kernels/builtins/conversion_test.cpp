#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "kernels/support/table.hpp"
#include "support/formatted.hpp"

namespace koine::conformance {
namespace {

/// Values at which some conversion saturates, overflows, underflows or meets a tie.
std::vector<Value> conversion_edges() {
  std::vector<Value> edges{0, 0.5, 1, 1.5, 2.5};
  for (const Number& type : integer_types)
    edges.insert(edges.end(), {type.highest(), type.highest() + 0.5L, type.highest() + 1});
  for (const Number& type : real_types) {
    for (const Value base : {Value{0}, Value{1}, std::ldexp(Value{1}, type.precision),
                             Value{0x1p62}, type.highest()}) {
      for (const Value steps : {0.5, 1.0, 1.5}) edges.push_back(base + steps * type.spacing(base));
    }
  }
  return edges;
}

std::vector<Sample> conversion_samples(const Number& type) {
  std::vector<Sample> samples;
  for (const Value edge : conversion_edges()) {
    for (const Value x : {edge, -edge}) {
      const Value nearest =
          type.is_real() ? type.round(x) : std::clamp(std::trunc(x), type.lowest(), type.highest());
      for (const int step : {-1, 0, 1})
        samples.push_back({type.decode(type.encode(nearest) + static_cast<std::uint64_t>(step))});
    }
  }
  std::mt19937_64 random{2};
  for (std::size_t i = random_sample_count() / 4; i > 0; --i) {
    samples.push_back({type.decode(random())});
    const Value moderate = std::ldexp(i64.decode(random()), -static_cast<int>(random() % 80));
    samples.push_back({type.decode(type.encode(type.is_real() ? type.round(moderate) : moderate))});
  }
  return samples;
}

std::optional<Value> to_integer(const Number& from, const Number& to, Value x, Rounding rounding,
                                bool saturates) {
  const Value whole = round_to_integer(x, rounding);
  if (saturates) return std::isnan(x) ? 0 : std::clamp(whole, to.lowest(), to.highest());
  if (!from.is_real()) return to.decode(to.encode(x));
  if (whole >= to.lowest() && whole <= to.highest()) return whole;
  return {};
}

std::vector<Row> conversion_rows(const Number& from) {
  const std::pair<const char*, std::optional<Rounding>> modes[]{{"", {}},
                                                                {"_rte", Rounding::nearest_even},
                                                                {"_rtz", Rounding::toward_zero},
                                                                {"_rtp", Rounding::up},
                                                                {"_rtn", Rounding::down}};
  std::vector<Row> rows;
  for (const auto& mode : modes) {
    for (const Number& to : real_types) {
      rows.push_back({formatted("convert_{}${}(x)", to.name, mode.first), to, [=](const Sample& s) {
                        return to.round(s.x, mode.second.value_or(Rounding::nearest_even));
                      }});
    }
    for (const Number& to : integer_types) {
      for (const bool saturates : {false, true}) {
        rows.push_back(
            {formatted("convert_{}${}{}(x)", to.name, saturates ? "_sat" : "", mode.first), to,
             [=](const Sample& s) {
               return to_integer(from, to, s.x, mode.second.value_or(Rounding::toward_zero),
                                 saturates);
             }});
      }
    }
  }
  // Each of two conversions in a row saturates by itself.
  rows.push_back({"convert_short$_sat(convert_uint$_sat_rte(x))", i16, [=](const Sample& s) {
                    return std::min(*to_integer(from, u32, s.x, Rounding::nearest_even, true),
                                    i16.highest());
                  }});
  return rows;
}

template <class Types>
void check_conversions_from(const Types& types) {
  std::vector<Table> tables;
  for (const int lanes : lane_counts()) {
    for (const Number& type : types)
      tables.push_back({type, conversion_samples(type), conversion_rows(type), lanes});
  }
  check_tables(tables);
}

}  // namespace

TEST_SUITE("conversions") {
  TEST_CASE("conversions from integers are exact in every mode") {
    check_conversions_from(integer_types);
  }
  TEST_CASE("conversions from half, float and double are exact in every mode") {
    check_conversions_from(real_types);
  }
}

}  // namespace koine::conformance
