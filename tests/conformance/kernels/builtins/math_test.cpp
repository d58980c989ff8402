// The bounds are those of the OpenCL C specification's section on relative error.

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "kernels/builtins/exact.hpp"
#include "kernels/support/runner.hpp"
#include "kernels/support/table.hpp"
#include "support/formatted.hpp"

namespace koine::conformance {
namespace {

using Result = std::optional<Value>;

std::vector<Sample> real_samples(const Number& type) {
  const Value tiniest = type.spacing(0);
  const Value last_fraction = std::ldexp(Value{1}, type.precision - 1) - 0.5L;
  std::vector<Value> specials{NAN};
  for (const Value x :
       {Value{0}, tiniest, tiniest / type.spacing(1), Value{0.5}, Value{1}, 1 + type.spacing(1),
        Value{1.5}, Value{2}, Value{3}, last_fraction, type.round(std::sqrt(type.highest())),
        type.highest() / 2, type.highest(), HUGE_VALL}) {
    specials.insert(specials.end(), {x, -x});
  }
  const std::array<Value, 13> powers{
      0, 1, -1, 2, -2, 3, -3, 8, 9, 101, 33'554'433, i32.lowest(), i32.highest()};

  std::vector<Sample> samples;
  for (const Value x : specials) {
    for (const Value y : specials)
      samples.push_back({x, y, specials[samples.size() * 7 % specials.size()],
                         powers[samples.size() % powers.size()]});
  }
  std::mt19937_64 random{3};
  const auto any_magnitude = [&] {
    if (random() % 4 == 0) return type.decode(random());
    const Value fraction = std::ldexp(i64.decode(random()), -63);
    return type.round(std::ldexp(fraction, static_cast<int>(random() % 12) - 4));
  };
  for (std::size_t i = random_sample_count(); i > 0; --i) {
    samples.push_back({any_magnitude(), any_magnitude(), any_magnitude(), i8.decode(random()) - 1});
  }
  samples.push_back({type.round(type.highest() / 0x1p32L), type.highest()});
  // A product that is a tie, which only the addend breaks.
  samples.push_back({1.5, 1 + 3 * type.spacing(1), tiniest});
  samples.push_back({24, 32 + 3 * type.spacing(32), tiniest});
  return samples;
}

class RealRows {
 public:
  explicit RealRows(const Number& type) : type_{type} {}

  void add(const std::string& expression, double ulps,
           const std::function<Result(const Sample&)>& exact) {
    // Koine computes in float what is not exact for half, which is better than it owes.
    rows.push_back({expression, type_, exact, type_ == f16 ? std::min(ulps, 1.0) : ulps});
  }
  void add(const std::string& expression, double ulps, MpfrUnary& function) {
    add(expression, ulps, [&function](const Sample& s) { return exactly(function, s.x); });
  }
  void add(const std::string& expression, double ulps, MpfrBinary& function) {
    add(expression, ulps, [&function](const Sample& s) { return exactly(function, s.x, s.y); });
  }
  void add(const std::string& expression, double ulps, MpfrWithInteger& function) {
    add(expression, ulps, [&function](const Sample& s) { return exactly(function, s.x, s.n); });
  }
  void add_integer(const std::string& expression,
                   const std::function<Result(const Sample&)>& exact) {
    rows.push_back({expression, i32, exact});
  }

  const Number& type() const { return type_; }

  std::vector<Row> rows;

 private:
  Number type_;
};

void add_transcendental(RealRows& table) {
  const std::tuple<std::string, double, MpfrUnary*> unary[]{
      {"acos", 4, mpfr_acos},   {"acosh", 4, mpfr_acosh}, {"acospi", 5, mpfr_acospi},
      {"asin", 4, mpfr_asin},   {"asinh", 4, mpfr_asinh}, {"asinpi", 5, mpfr_asinpi},
      {"atan", 5, mpfr_atan},   {"atanh", 5, mpfr_atanh}, {"atanpi", 5, mpfr_atanpi},
      {"cos", 4, mpfr_cos},     {"cosh", 4, mpfr_cosh},   {"cospi", 4, mpfr_cospi},
      {"sin", 4, mpfr_sin},     {"sinh", 4, mpfr_sinh},   {"sinpi", 4, mpfr_sinpi},
      {"tan", 5, mpfr_tan},     {"tanh", 5, mpfr_tanh},   {"tanpi", 6, mpfr_tanpi},
      {"exp", 3, mpfr_exp},     {"exp2", 3, mpfr_exp2},   {"exp10", 3, mpfr_exp10},
      {"log", 3, mpfr_log},     {"log2", 3, mpfr_log2},   {"log10", 3, mpfr_log10},
      {"expm1", 3, mpfr_expm1}, {"log1p", 2, mpfr_log1p}, {"cbrt", 2, mpfr_cbrt},
      {"erf", 16, mpfr_erf},    {"erfc", 16, mpfr_erfc},  {"tgamma", 16, mpfr_gamma}};
  for (const auto& [name, ulps, function] : unary) table.add(name + "(x)", ulps, *function);
  table.add("sincos(x, &second)", 4, mpfr_sin);
  table.add("sincos(x, &second), second", 4, mpfr_cos);
  table.add("atan2(x, y)", 6, mpfr_atan2);
  table.add("atan2pi(x, y)", 6, mpfr_atan2pi);
  table.add("hypot(x, y)", 4, mpfr_hypot);
  table.add("pow(x, y)", 16, mpfr_pow);
  table.add("pown(x, n)", 16, mpfr_pow_si);
  table.add("rootn(x, n)", 16, mpfr_rootn_si);
  table.add("powr(x, y)", 16,
            [](const Sample& s) { return std::isnan(s.y) ? s.y : exactly(mpfr_powr, s.x, s.y); });
  table.add("rsqrt(x)", 2, [](const Sample& s) { return 1 / std::sqrt(s.x); });

  // The specification gives `lgamma` no bound. This one holds away from its zeros.
  const auto lgamma = [](const Sample& s) -> Result {
    if (s.x > -20 && s.x < 4 && s.x != std::floor(s.x)) return {};
    return exact_lgamma(s.x);
  };
  table.add("lgamma(x)", 16, lgamma);
  table.add("lgamma_r(x, &extra)", 16, lgamma);
  table.add_integer("lgamma_r(x, &extra), extra", [](const Sample& s) -> Result {
    if (!std::isfinite(s.x)) return {};
    return s.x > 0 ? 1 : s.x == std::floor(s.x) ? 0 : std::fmod(std::floor(s.x), 2) == 0 ? 1 : -1;
  });
}

void add_arithmetic(RealRows& table) {
  const bool is_float = table.type() == f32;
  table.add("x + y", 0, mpfr_add);
  table.add("x - y", 0, mpfr_sub);
  table.add("x * y", 0, mpfr_mul);
  table.add("x / y", is_float ? 2.5 : 0, mpfr_div);
  table.add("sqrt(x)", is_float ? 3 : 0, mpfr_sqrt);
  table.add("fdim(x, y)", 0, mpfr_dim);
  table.add("fmod(x, y)", 0, mpfr_fmod);
  table.add("remainder(x, y)", 0, mpfr_remainder);
  table.add("remquo(x, y, &extra)", 0, mpfr_remainder);
  table.add_integer("remquo(x, y, &extra), extra % 128",
                    [](const Sample& s) { return low_quotient_bits(s.x, s.y); });
  for (const char* expression : {"fma(x, y, z)", "mad(x, y, z)"}) {
    table.add(expression, 0, [](const Sample& s) { return exact_fma(s.x, s.y, s.z); });
  }
  table.add("degrees(x)", 2, [](const Sample& s) { return s.x * 180 / std::numbers::pi_v<Value>; });
  table.add("radians(x)", 2, [](const Sample& s) { return s.x / 180 * std::numbers::pi_v<Value>; });
}

void add_parts(RealRows& table) {
  const Number type = table.type();
  table.add("ceil(x)", 0, mpfr_rint_ceil);
  table.add("floor(x)", 0, mpfr_rint_floor);
  table.add("rint(x)", 0, mpfr_rint_roundeven);
  table.add("round(x)", 0, mpfr_rint_round);
  table.add("trunc(x)", 0, mpfr_rint_trunc);
  table.add("fract(x, &second), second", 0, mpfr_rint_floor);
  table.add("fract(x, &second)", 0, [=](const Sample& s) {
    if (std::isinf(s.x) || s.x == 0) return std::copysign(Value{0}, s.x);
    return std::min(exactly(mpfr_sub, s.x, std::floor(s.x)), 1 - type.spacing(0.5));
  });
  table.add("modf(x, &second), second", 0, mpfr_rint_trunc);
  table.add("modf(x, &second)", 0, [](Sample s) { return std::modf(s.x, &s.y); });
  table.add("logb(x)", 0, [](const Sample& s) { return std::logb(s.x); });
  table.add_integer("ilogb(x)", [](const Sample& s) {
    return s.x == 0 ? i32.lowest() : std::isfinite(s.x) ? std::logb(s.x) : i32.highest();
  });
  const auto exponent = [](Value x) { return x == 0 || !std::isfinite(x) ? 0 : std::ilogb(x) + 1; };
  table.add("frexp(x, &extra)", 0,
            [=](const Sample& s) { return std::ldexp(s.x, -exponent(s.x)); });
  table.add_integer("frexp(x, &extra), extra", [=](const Sample& s) { return exponent(s.x); });
  table.add("ldexp(x, n)", 0, [](const Sample& s) {
    return std::ldexp(s.x, static_cast<int>(std::clamp<Value>(s.n, -5000, 5000)));
  });
  table.add("fabs(x)", 0, [](const Sample& s) { return std::abs(s.x); });
  table.add("copysign(x, y)", 0, [](const Sample& s) { return std::copysign(s.x, s.y); });
  table.add(formatted("nan(convert_{}$(n))", unsigned_of(type).name), 0,
            [](const Sample&) { return NAN; });
  table.add("nextafter(x, y)", 0, [=](const Sample& s) {
    if (s.x == s.y || std::isunordered(s.x, s.y)) return s.x == s.y ? s.y : NAN;
    if (std::isinf(s.x)) return std::copysign(type.highest(), s.x);
    return type.round(std::nextafter(s.x, s.y), s.x < s.y ? Rounding::up : Rounding::down);
  });
}

void add_choices(RealRows& table) {
  // Either zero may be chosen of two.
  const auto add_choice = [&](const char* expression, Value (*choose)(Value, Value)) {
    table.add(expression, 0,
              [=](const Sample& s) { return s.x == 0 && s.y == 0 ? Result{} : choose(s.x, s.y); });
  };
  add_choice("fmax(x, y)", [](Value x, Value y) { return std::fmax(x, y); });
  add_choice("fmin(x, y)", [](Value x, Value y) { return std::fmin(x, y); });
  add_choice("maxmag(x, y)", [](Value x, Value y) {
    return std::abs(x) > std::abs(y) ? x : std::abs(y) > std::abs(x) ? y : std::fmax(x, y);
  });
  add_choice("minmag(x, y)", [](Value x, Value y) {
    return std::abs(x) < std::abs(y) ? x : std::abs(y) < std::abs(x) ? y : std::fmin(x, y);
  });
  table.add("clamp(x, y, z)", 0, [](const Sample& s) {
    return s.y < s.z && s.x != 0 ? std::fmin(std::fmax(s.x, s.y), s.z) : Result{};
  });
  table.add("sign(x)", 0, [](const Sample& s) {
    return s.x > 0 ? 1 : s.x < 0 ? -1 : s.x == 0 ? s.x : 0;
  });
  table.add("step(x, y)", 0, [](const Sample& s) { return s.y < s.x ? 0 : 1; });
}

/// These have other meanings for vectors.
void add_scalar_only(RealRows& table) {
  const Number type = table.type();
  table.add_integer("isequal(x, y)", [](const Sample& s) { return s.x == s.y; });
  table.add_integer("isnotequal(x, y)", [](const Sample& s) { return s.x != s.y; });
  table.add_integer("isgreater(x, y)", [](const Sample& s) { return s.x > s.y; });
  table.add_integer("isgreaterequal(x, y)", [](const Sample& s) { return s.x >= s.y; });
  table.add_integer("isless(x, y)", [](const Sample& s) { return s.x < s.y; });
  table.add_integer("islessequal(x, y)", [](const Sample& s) { return s.x <= s.y; });
  table.add_integer("islessgreater(x, y)",
                    [](const Sample& s) { return std::islessgreater(s.x, s.y); });
  table.add_integer("isordered(x, y)", [](const Sample& s) { return !std::isunordered(s.x, s.y); });
  table.add_integer("isunordered(x, y)",
                    [](const Sample& s) { return std::isunordered(s.x, s.y); });
  table.add_integer("isfinite(x)", [](const Sample& s) { return std::isfinite(s.x); });
  table.add_integer("isinf(x)", [](const Sample& s) { return std::isinf(s.x); });
  table.add_integer("isnan(x)", [](const Sample& s) { return std::isnan(s.x); });
  table.add_integer("signbit(x)", [](const Sample& s) { return std::signbit(s.x); });
  table.add_integer("isnormal(x)", [=](const Sample& s) {
    return std::isfinite(s.x) && std::abs(s.x) >= type.spacing(0) / type.spacing(1);
  });

  const auto length = [](const Sample& s) { return std::sqrt(s.x * s.x + s.y * s.y + s.z * s.z); };
  const std::string vector = formatted("({}3)(x, y, z)", type.name);
  table.add("length(" + vector + ")", 4.25, length);
  table.add("normalize(" + vector + ").x", 5, [=](Sample s) {
    if (std::isinf(length(s))) {
      for (Value* lane : {&s.x, &s.y, &s.z})
        *lane = std::copysign(Value{std::isinf(*lane) ? 1.0 : 0.0}, *lane);
    }
    return length(s) == 0 ? s.x : s.x / length(s);
  });
}

/// `half_` functions owe 8,192 ulps. `native_` ones owe nothing, but a wrong formula would miss
/// that.
void add_approximations(RealRows& table) {
  const std::pair<std::string, MpfrUnary*> unary[]{
      {"cos", mpfr_cos},     {"sin", mpfr_sin},     {"tan", mpfr_tan}, {"exp", mpfr_exp},
      {"exp2", mpfr_exp2},   {"exp10", mpfr_exp10}, {"log", mpfr_log}, {"log2", mpfr_log2},
      {"log10", mpfr_log10}, {"sqrt", mpfr_sqrt}};
  const auto is_subnormal = [](Value x) { return x != 0 && std::abs(x) < 0x1p-126L; };
  const auto add = [&](const std::string& call, const std::function<Value(const Sample&)>& exact) {
    // They may flush subnormal numbers, and the periodic ones take at most 2^16.
    const bool is_periodic = call == "cos(x)" || call == "sin(x)" || call == "tan(x)";
    table.add("half_" + call, 8192, [=](const Sample& s) {
      const bool is_open = is_subnormal(s.x) || is_subnormal(s.y) || is_subnormal(exact(s)) ||
                           (is_periodic && std::abs(s.x) > 0x1p16);
      return is_open ? Result{} : exact(s);
    });
    table.add("native_" + call, 8192, [=](const Sample& s) {
      const bool is_tame = s.x > 0.125 && s.x < 0.875 && std::abs(s.y) < 8 && std::abs(s.y) > 0.01;
      return is_tame ? exact(s) : Result{};
    });
  };
  for (const auto& entry : unary)
    add(entry.first + "(x)",
        [function = entry.second](const Sample& s) { return exactly(*function, s.x); });
  add("rsqrt(x)", [](const Sample& s) { return 1 / std::sqrt(s.x); });
  add("recip(x)", [](const Sample& s) { return 1 / s.x; });
  add("divide(x, y)", [](const Sample& s) { return s.x / s.y; });
  add("powr(x, y)",
      [](const Sample& s) { return std::isnan(s.y) ? s.y : exactly(mpfr_powr, s.x, s.y); });
}

void check_math(const Number& type) {
  std::vector<Table> tables;
  for (const int lanes : lane_counts()) {
    RealRows table{type};
    add_transcendental(table);
    add_arithmetic(table);
    add_parts(table);
    add_choices(table);
    if (lanes == 1) add_scalar_only(table);
    if (type == f32) add_approximations(table);
    if (subject().is_llvmpipe) {
      skip("Mesa 22.3's tgamma is out of bounds");
      std::erase_if(table.rows, [](const Row& row) { return row.expression == "tgamma(x)"; });
    }
    tables.push_back({type, real_samples(type), table.rows, lanes});
  }
  check_tables(tables);
}

}  // namespace

TEST_SUITE("maths") {
  TEST_CASE("float functions are within their bounds") { check_math(f32); }
  TEST_CASE("double functions are within their bounds") { check_math(f64); }
  TEST_CASE("half functions are within their bounds") { check_math(f16); }
}

}  // namespace koine::conformance
