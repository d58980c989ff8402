// <koine/complex.h> for one type of parts. Given: KOINE_REAL, KOINE_COMPLEX and KOINE_COMPLEX_TAG.

typedef struct KOINE_COMPLEX_TAG {
  KOINE_REAL re, im;
} KOINE_COMPLEX;

#define KOINE_FUNCTION static inline __attribute__((overloadable))

KOINE_FUNCTION KOINE_COMPLEX koine_complex(KOINE_REAL re, KOINE_REAL im) {
  const KOINE_COMPLEX z = {re, im};
  return z;
}

KOINE_FUNCTION KOINE_COMPLEX complex_conj(KOINE_COMPLEX z) { return koine_complex(z.re, -z.im); }

KOINE_FUNCTION KOINE_COMPLEX complex_add(KOINE_COMPLEX a, KOINE_COMPLEX b) {
  return koine_complex(a.re + b.re, a.im + b.im);
}

KOINE_FUNCTION KOINE_COMPLEX complex_sub(KOINE_COMPLEX a, KOINE_COMPLEX b) {
  return koine_complex(a.re - b.re, a.im - b.im);
}

KOINE_FUNCTION KOINE_COMPLEX complex_scale(KOINE_COMPLEX z, KOINE_REAL factor) {
  return koine_complex(z.re * factor, z.im * factor);
}

KOINE_FUNCTION KOINE_COMPLEX complex_mul(KOINE_COMPLEX a, KOINE_COMPLEX b) {
  return koine_complex(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

/// The exponent of the larger part, or 0 if that has none.
KOINE_FUNCTION int koine_exponent(KOINE_COMPLEX z) {
  const KOINE_REAL larger = fmax(fabs(z.re), fabs(z.im));
  return larger > 0 && isfinite(larger) ? ilogb(larger) : 0;
}

KOINE_FUNCTION KOINE_COMPLEX koine_ldexp(KOINE_COMPLEX z, int exponent) {
  return koine_complex(ldexp(z.re, exponent), ldexp(z.im, exponent));
}

/// Both are brought near 1 first, so that only a quotient that is out of range overflows.
KOINE_FUNCTION KOINE_COMPLEX complex_div(KOINE_COMPLEX a, KOINE_COMPLEX b) {
  const int above = koine_exponent(a), below = koine_exponent(b);
  const KOINE_COMPLEX divisor = koine_ldexp(b, -below);
  const KOINE_COMPLEX z = complex_mul(koine_ldexp(a, -above), complex_conj(divisor));
  const KOINE_REAL square = divisor.re * divisor.re + divisor.im * divisor.im;
  return koine_ldexp(koine_complex(z.re / square, z.im / square), above - below);
}

/// The square of the absolute value, as `std::norm`.
KOINE_FUNCTION KOINE_REAL complex_norm(KOINE_COMPLEX z) { return z.re * z.re + z.im * z.im; }
KOINE_FUNCTION KOINE_REAL complex_abs(KOINE_COMPLEX z) { return hypot(z.re, z.im); }
KOINE_FUNCTION KOINE_REAL complex_arg(KOINE_COMPLEX z) { return atan2(z.im, z.re); }

KOINE_FUNCTION KOINE_COMPLEX complex_polar(KOINE_REAL radius, KOINE_REAL angle) {
  // An infinite radius must not make a NaN of a part that is zero.
  return koine_complex(radius * cos(angle), angle == 0 ? angle : radius * sin(angle));
}

KOINE_FUNCTION KOINE_COMPLEX complex_exp(KOINE_COMPLEX z) { return complex_polar(exp(z.re), z.im); }

/// Its cut, like the square root's, is the negative real axis, where the sign of zero tells the
/// side.
KOINE_FUNCTION KOINE_COMPLEX complex_log(KOINE_COMPLEX z) {
  // Near the unit circle the logarithm of a rounded radius would have no digit right.
  const KOINE_REAL large = fmax(fabs(z.re), fabs(z.im)), small = fmin(fabs(z.re), fabs(z.im));
  const KOINE_REAL radius = complex_abs(z);
  if (radius > 0.75f && radius < 1.5f)
    return koine_complex(log1p((large - 1) * (large + 1) + small * small) / 2, complex_arg(z));
  return koine_complex(log(radius), complex_arg(z));
}

KOINE_FUNCTION KOINE_COMPLEX complex_sqrt(KOINE_COMPLEX z) {
  if (z.re == 0 && z.im == 0) return koine_complex((KOINE_REAL)0, z.im);
  const int exponent = koine_exponent(z) / 2;
  const KOINE_COMPLEX near_one = koine_ldexp(z, -2 * exponent);
  const KOINE_REAL large = ldexp(sqrt((complex_abs(near_one) + fabs(near_one.re)) / 2), exponent);
  const KOINE_REAL small = fabs(z.im) / (2 * large);
  return z.re < 0 ? koine_complex(small, copysign(large, z.im))
                  : koine_complex(large, copysign(small, z.im));
}

#ifdef __cplusplus
static inline KOINE_COMPLEX operator-(KOINE_COMPLEX z) { return koine_complex(-z.re, -z.im); }
static inline KOINE_COMPLEX operator+(KOINE_COMPLEX a, KOINE_COMPLEX b) {
  return complex_add(a, b);
}
static inline KOINE_COMPLEX operator-(KOINE_COMPLEX a, KOINE_COMPLEX b) {
  return complex_sub(a, b);
}
static inline KOINE_COMPLEX operator*(KOINE_COMPLEX a, KOINE_COMPLEX b) {
  return complex_mul(a, b);
}
static inline KOINE_COMPLEX operator/(KOINE_COMPLEX a, KOINE_COMPLEX b) {
  return complex_div(a, b);
}
static inline KOINE_COMPLEX operator+(KOINE_COMPLEX z, KOINE_REAL x) {
  return koine_complex(z.re + x, z.im);
}
static inline KOINE_COMPLEX operator-(KOINE_COMPLEX z, KOINE_REAL x) {
  return koine_complex(z.re - x, z.im);
}
static inline KOINE_COMPLEX operator*(KOINE_COMPLEX z, KOINE_REAL x) { return complex_scale(z, x); }
static inline KOINE_COMPLEX operator/(KOINE_COMPLEX z, KOINE_REAL x) {
  return koine_complex(z.re / x, z.im / x);
}
static inline KOINE_COMPLEX operator+(KOINE_REAL x, KOINE_COMPLEX z) { return z + x; }
static inline KOINE_COMPLEX operator-(KOINE_REAL x, KOINE_COMPLEX z) { return -z + x; }
static inline KOINE_COMPLEX operator*(KOINE_REAL x, KOINE_COMPLEX z) { return z * x; }
static inline KOINE_COMPLEX operator/(KOINE_REAL x, KOINE_COMPLEX z) {
  return koine_complex(x, (KOINE_REAL)0) / z;
}
static inline bool operator==(KOINE_COMPLEX a, KOINE_COMPLEX b) {
  return a.re == b.re && a.im == b.im;
}
static inline bool operator!=(KOINE_COMPLEX a, KOINE_COMPLEX b) { return !(a == b); }

#define KOINE_DEFINE_ASSIGNMENTS(op)                                                \
  static inline KOINE_COMPLEX& operator op##=(KOINE_COMPLEX & a, KOINE_COMPLEX b) { \
    return a = a op b;                                                              \
  }                                                                                 \
  static inline KOINE_COMPLEX& operator op##=(KOINE_COMPLEX & z, KOINE_REAL x) {    \
    return z = z op x;                                                              \
  }
KOINE_DEFINE_ASSIGNMENTS(+)
KOINE_DEFINE_ASSIGNMENTS(-)
KOINE_DEFINE_ASSIGNMENTS(*)
KOINE_DEFINE_ASSIGNMENTS(/)
#undef KOINE_DEFINE_ASSIGNMENTS
#endif

#undef KOINE_FUNCTION
#undef KOINE_COMPLEX_TAG
#undef KOINE_COMPLEX
#undef KOINE_REAL
