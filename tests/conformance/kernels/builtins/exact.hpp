#pragma once

// MPFR's functions on `Value`s. Results are rounded to odd, so that rounding them again to a
// kernel's type gives what rounding the true result would.

#include <cstdint>
// MPFR declares its functions of `intmax_t` only after the header above.
#include <mpfr.h>

#include "kernels/support/number.hpp"

namespace koine::conformance {

using MpfrUnary = int(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using MpfrBinary = int(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
using MpfrWithInteger = int(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t);

Value exactly(MpfrUnary& function, Value x);
Value exactly(MpfrBinary& function, Value x, Value y);
Value exactly(MpfrWithInteger& function, Value x, Value n);
Value exact_fma(Value x, Value y, Value z);
Value exact_lgamma(Value x);

/// The low seven bits of the integer nearest to `x / y`, with its sign.
Value low_quotient_bits(Value x, Value y);

}  // namespace koine::conformance
