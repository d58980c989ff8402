// The intrinsics that CUDA and HIP spell alike.
#include "primitives.h"

#define DEFINE_AXIS(axis)                                         \
  INTRINSIC("::threadIdx." #axis) uint koine_thread_##axis(void); \
  INTRINSIC("::blockDim." #axis) uint koine_threads_##axis(void); \
  INTRINSIC("::blockIdx." #axis) uint koine_group_##axis(void);   \
  INTRINSIC("::gridDim." #axis) uint koine_groups_##axis(void);
DEFINE_AXIS(x)
DEFINE_AXIS(y)
DEFINE_AXIS(z)

INTRINSIC("::__syncthreads()") void barrier(cl_mem_fence_flags);
INTRINSIC_BODY("asm volatile(\"\" : : : \"memory\");") void koine_compiler_barrier(void);

#define DEFINE_BIT_COUNTS(T, suffix)           \
  INTRINSIC("::__clz" suffix "($0)") T clz(T); \
  INTRINSIC("::__popc" suffix "($0)") T popcount(T);
DEFINE_BIT_COUNTS(int, "")
DEFINE_BIT_COUNTS(uint, "")
DEFINE_BIT_COUNTS(long, "ll")
DEFINE_BIT_COUNTS(ulong, "ll")

INTRINSIC("::__mul64hi($0, $1)") long mul_hi(long, long);
INTRINSIC("::__umul64hi($0, $1)") ulong mul_hi(ulong, ulong);

// Both vendors document errors within OpenCL's bounds for all of these, and C99's special values.
#define UNARY(name)                                \
  INTRINSIC("::" #name "f($0)") float name(float); \
  INTRINSIC("::" #name "($0)") double name(double);
#define BINARY(name)                                          \
  INTRINSIC("::" #name "f($0, $1)") float name(float, float); \
  INTRINSIC("::" #name "($0, $1)") double name(double, double);

// clang-format off
UNARY(acos)  UNARY(acosh) UNARY(asin)  UNARY(asinh) UNARY(atan)  UNARY(atanh) UNARY(cbrt)
UNARY(ceil)  UNARY(cos)   UNARY(cosh)  UNARY(cospi) UNARY(erf)   UNARY(erfc)  UNARY(exp)
UNARY(exp2)  UNARY(exp10) UNARY(expm1) UNARY(fabs)  UNARY(floor) UNARY(log)   UNARY(log2)
UNARY(log10) UNARY(log1p) UNARY(logb)  UNARY(rint)  UNARY(round) UNARY(rsqrt) UNARY(sin)
UNARY(sinh)  UNARY(sinpi) UNARY(sqrt)  UNARY(tan)   UNARY(tanh)  UNARY(trunc)
UNARY(lgamma) UNARY(tgamma)
BINARY(atan2) BINARY(copysign) BINARY(fmax)      BINARY(fmin) BINARY(fmod)
BINARY(pow)   BINARY(nextafter) BINARY(remainder)
    // clang-format on

    INTRINSIC("::fmaf($0, $1, $2)") float fma(float, float, float);
INTRINSIC("::fma($0, $1, $2)") double fma(double, double, double);
INTRINSIC("::ldexpf($0, $1)") float ldexp(float, int);
INTRINSIC("::ldexp($0, $1)") double ldexp(double, int);
INTRINSIC_BODY("float sine; ::sincosf($0, &sine, $1); return sine;") float sincos(float, float*);
INTRINSIC_BODY("double sine; ::sincos($0, &sine, $1); return sine;") double sincos(double, double*);

INTRINSIC("::__cosf($0)") float native_cos(float);
INTRINSIC("::__sinf($0)") float native_sin(float);
