#include "kernels/builtins/exact.hpp"

#include <cmath>

namespace koine::conformance {
namespace {

constexpr int value_digits = std::numeric_limits<Value>::digits;

class Mpfr {
 public:
  explicit Mpfr(Value x = 0) {
    mpfr_init2(number_, value_digits);
    mpfr_set_ld(number_, x, MPFR_RNDN);
  }
  Mpfr(const Mpfr&) = delete;
  ~Mpfr() { mpfr_clear(number_); }

  operator mpfr_ptr() { return number_; }

 private:
  mpfr_t number_;
};

template <class Compute>
Value rounded_to_odd(Compute compute) {
  Mpfr result;
  const bool is_inexact = compute(result, MPFR_RNDZ) != 0;
  const Value truncated = mpfr_get_ld(result, MPFR_RNDZ);
  const bool is_even = truncated == 0 || mpfr_min_prec(result) < value_digits;
  const bool has_underflowed = truncated == 0 && mpfr_cmp_d(result, 0) != 0;
  if (!(is_inexact && is_even) && !has_underflowed) return truncated;
  const Value odd = std::nextafter(truncated, std::copysign(HUGE_VALL, truncated));
  return std::isinf(odd) ? truncated : odd;
}

}  // namespace

Value exactly(MpfrUnary& function, Value x) {
  return rounded_to_odd(
      [&](mpfr_ptr result, mpfr_rnd_t mode) { return function(result, Mpfr{x}, mode); });
}

Value exactly(MpfrBinary& function, Value x, Value y) {
  return rounded_to_odd(
      [&](mpfr_ptr result, mpfr_rnd_t mode) { return function(result, Mpfr{x}, Mpfr{y}, mode); });
}

Value exactly(MpfrWithInteger& function, Value x, Value n) {
  return rounded_to_odd([&](mpfr_ptr result, mpfr_rnd_t mode) {
    return function(result, Mpfr{x}, static_cast<long>(n), mode);
  });
}

Value exact_fma(Value x, Value y, Value z) {
  return rounded_to_odd([&](mpfr_ptr result, mpfr_rnd_t mode) {
    return mpfr_fma(result, Mpfr{x}, Mpfr{y}, Mpfr{z}, mode);
  });
}

Value exact_lgamma(Value x) {
  int sign = 0;
  return rounded_to_odd(
      [&](mpfr_ptr result, mpfr_rnd_t mode) { return mpfr_lgamma(result, &sign, Mpfr{x}, mode); });
}

Value low_quotient_bits(Value x, Value y) {
  if (!std::isfinite(x) || std::isnan(y) || y == 0) return 0;
  long quotient = 0;
  mpfr_remquo(Mpfr{}, &quotient, Mpfr{x}, Mpfr{y}, MPFR_RNDN);
  return static_cast<Value>(quotient % 128);
}

}  // namespace koine::conformance
