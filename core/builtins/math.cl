// The maths functions, for float and double.
#ifndef T
#include "types.h"
#define EACH "math.cl"
#include "each/real.h"

// Every target has its own of these. The other `native_` functions are built on them.
STANDARD float native_cos(float), native_sin(float), native_exp2(float), native_log2(float);
STANDARD float native_recip(float), native_rsqrt(float), native_sqrt(float);

STANDARD float native_divide(float x, float y) { return x * native_recip(y); }
STANDARD float native_exp(float x) { return native_exp2(x * M_LOG2E_F); }
STANDARD float native_exp10(float x) { return native_exp2(x * (M_LN10_F * M_LOG2E_F)); }
STANDARD float native_log(float x) { return native_log2(x) * M_LN2_F; }
STANDARD float native_log10(float x) { return native_log2(x) * (M_LN2_F * M_LOG10E_F); }
STANDARD float native_powr(float x, float y) { return native_exp2(y * native_log2(x)); }
STANDARD float native_tan(float x) { return native_divide(native_sin(x), native_cos(x)); }

// These owe 10 bits of relative accuracy, which hardware sines and logarithms miss near their
// zeros, and a product with a reciprocal misses where that is subnormal.
STANDARD float half_cos(float x) { return cos(x); }
STANDARD float half_sin(float x) { return sin(x); }
STANDARD float half_tan(float x) { return tan(x); }
STANDARD float half_log(float x) { return log(x); }
STANDARD float half_log2(float x) { return log2(x); }
STANDARD float half_log10(float x) { return log10(x); }
STANDARD float half_powr(float x, float y) { return powr(x, y); }
STANDARD float half_divide(float x, float y) { return x / y; }
STANDARD float half_exp(float x) { return native_exp(x); }
STANDARD float half_exp2(float x) { return native_exp2(x); }
STANDARD float half_exp10(float x) { return native_exp10(x); }
STANDARD float half_recip(float x) { return native_recip(x); }
STANDARD float half_rsqrt(float x) { return native_rsqrt(x); }
STANDARD float half_sqrt(float x) { return native_sqrt(x); }

#else

#define FRACTION_BITS PER_PRECISION(23, 52)
#define EXPONENT_BIAS PER_PRECISION(127, 1023)

// Every target has its own of these, within OpenCL's error bounds.
STANDARD T acos(T), acosh(T), asin(T), asinh(T), atan(T), atan2(T, T), atanh(T);
STANDARD T cos(T), cosh(T), cospi(T), sin(T), sincos(T, T*), sinh(T), sinpi(T), tan(T), tanh(T);
STANDARD T exp(T), exp2(T), exp10(T), expm1(T), log(T), log2(T), log10(T), log1p(T), logb(T);
STANDARD T cbrt(T), pow(T, T), rsqrt(T), sqrt(T);
STANDARD T erf(T), erfc(T), lgamma(T), tgamma(T);
STANDARD T ceil(T), floor(T), rint(T), round(T), trunc(T), fmod(T, T), remainder(T, T);
STANDARD T copysign(T, T), fabs(T), fma(T, T, T), fmax(T, T), fmin(T, T);
STANDARD T ldexp(T, int), nextafter(T, T);

// Drivers may round `mad` as they please. Its vector forms stay whole for the sake of CPUs.
#define DEFINE_MAD(n) \
  SUPPLIED VECTOR(T, n) mad(VECTOR(T, n) a, VECTOR(T, n) b, VECTOR(T, n) c) { return fma(a, b, c); }
DEFINE_MAD()
EACH_WIDTH(DEFINE_MAD)

/// 1/pi is held in two parts, so that multiples of pi/4 come out exact.
SUPPLIED T koine_over_pi(T angle) {
  const T tail = angle * PER_PRECISION(0x1.b9391p-27f, -0x1.6b01ec5417056p-56);
  return copysign(fma(angle, PER_PRECISION(M_1_PI_F, M_1_PI), tail), angle);
}

STANDARD T acospi(T x) { return koine_over_pi(acos(x)); }
STANDARD T asinpi(T x) { return koine_over_pi(asin(x)); }
STANDARD T atanpi(T x) { return koine_over_pi(atan(x)); }
STANDARD T atan2pi(T y, T x) { return koine_over_pi(atan2(y, x)); }
STANDARD T tanpi(T x) { return sinpi(x) / cospi(x); }

// NVIDIA's overflows beside the largest double.
SUPPLIED T hypot(T x, T y) {
  const T larger = fmax(fabs(x), fabs(y));
  const bool is_huge = larger > PER_PRECISION(0x1p50f, 0x1p500);
  const bool is_tiny = larger < PER_PRECISION(0x1p-50f, 0x1p-500);
  const T up = PER_PRECISION(0x1p90f, 0x1p600), down = PER_PRECISION(0x1p-90f, 0x1p-600);
  const T scale = is_huge ? down : is_tiny ? up : 1;
  x *= scale;
  y *= scale;
  const T length = sqrt(fma(x, x, y * y)) * (is_huge ? up : is_tiny ? down : 1);
  return isinf(larger) ? larger : length;
}

STANDARD T fdim(T x, T y) { return x <= y ? 0 : x - y; }
STANDARD T maxmag(T x, T y) { return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y); }
STANDARD T minmag(T x, T y) { return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y); }

SUPPLIED T nan(U code) {
  const U payload = ((U)1 << (FRACTION_BITS - 1)) - 1;
  return AS(T, ((U)HIGHEST_OF(S) & ~payload) | (code & payload));
}

// PoCL loses the sign of zero.
SUPPLIED T fract(T x, T* whole) {
  const T below = floor(x);
  *whole = below;
  if (x == 0 || isnan(x)) return x;
  if (isinf(x)) return copysign((T)0, x);
  return fmin(x - below, PER_PRECISION(0x1.fffffep-1f, 0x1.fffffffffffffp-1));
}

STANDARD T modf(T x, T* whole) {
  const T truncated = trunc(x);
  *whole = truncated;
  return copysign(isinf(x) ? 0 : x - truncated, x);
}

STANDARD T frexp(T x, int* exponent) {
  if (x == 0 || !isfinite(x)) {
    *exponent = 0;
    return x;
  }
  const bool is_subnormal = !isnormal(x);
  const U bits = AS(U, is_subnormal ? x * 0x1p64f : x);
  const U field = AS(U, HIGHEST);
  *exponent =
      (int)((bits & field) >> FRACTION_BITS) - (EXPONENT_BIAS - 1) - (is_subnormal ? 64 : 0);
  return AS(T, (bits & ~field) | AS(U, (T)0.5f));
}

// Drivers differ in `FP_ILOGB0` and `FP_ILOGBNAN`; kernels see the front end's.
SUPPLIED int ilogb(T x) {
  if (x == 0) return FP_ILOGB0;
  if (!isfinite(x)) return isnan(x) ? FP_ILOGBNAN : INT_MAX;
  int exponent;
  frexp(x, &exponent);
  return exponent - 1;
}

SUPPLIED T lgamma_r(T x, int* sign) {
  const T below = floor(x);
  const bool is_odd = below * 0.5f != floor(below * 0.5f);
  *sign = x > 0 ? 1 : x == below || isnan(x) ? 0 : is_odd ? -1 : 1;
  return lgamma(x);
}

// Exactly the seven bits of the quotient that OpenCL promises; C promises three.
SUPPLIED T remquo(T x, T y, int* quotient) {
  const T divisor = fabs(y);
  const T reduced = fmod(fabs(x), 128 * divisor);
  const T rest = remainder(reduced, divisor);
  const int count = isnan(rest) ? 0 : (int)rint(reduced / divisor - rest / divisor) & 127;
  *quotient = signbit(x) == signbit(y) ? count : -count;
  return signbit(x) ? -rest : rest;
}

STANDARD T powr(T x, T y) {
  const bool has_no_limit = y == 0 ? x == 0 || isinf(x) : x == 1 && isinf(y);
  return x < 0 || isunordered(x, y) || has_no_limit ? NAN : pow(fabs(x), y);
}

STANDARD T pown(T x, int n) {
  if (n >= 0 && n <= 8) {
    const T square = x * x;
    const T fourth = square * square;
    return n == 8 ? fourth * fourth : (n & 1 ? x : 1) * (n & 2 ? square : 1) * (n & 4 ? fourth : 1);
  }
  // A float cannot hold every int, so the low bits of a large exponent are applied apart.
  const int low = BITS == 32 && abs(n) > 1 << 24 ? n % 256 : 0;
  T power = pow(fabs(x), (T)(n - low));
  if (low != 0) power *= pow(fabs(x), (T)low);
  return n & 1 ? copysign(power, x) : power;
}

STANDARD T rootn(T x, int n) {
  if (n == 0 || (x < 0 && !(n & 1))) return NAN;
  const T exponent = 1 / (T)n;
  T root = pow(fabs(x), exponent);
  if (root != 0 && isfinite(root)) {
    // To first order, what the rounding of 1/n took from the result.
    const T lost = fma(-exponent, (T)n, (T)1) * exponent;
    root = fma(root, lost * log(fabs(x)), root);
  }
  return n & 1 ? copysign(root, x) : root;
}

#endif
