// Complex numbers, with the size and alignment of C's and of `std::complex`. They are structs,
// since `a * b` of two vectors would compile and be wrong.
#pragma once

#define KOINE_REAL float
#define KOINE_COMPLEX complex_float
#define KOINE_COMPLEX_TAG koine_complex_float
#include <koine/detail/complex_of_real.h>

#ifdef cl_khr_fp64
#define KOINE_REAL double
#define KOINE_COMPLEX complex_double
#define KOINE_COMPLEX_TAG koine_complex_double
#include <koine/detail/complex_of_real.h>
#endif

// A macro, so that the type is stated and never guessed from the arguments.
#define make_complex_float(re, im) koine_complex((float)(re), (float)(im))
#define make_complex_double(re, im) koine_complex((double)(re), (double)(im))
