// Writing a function once for many types.
//
// A file that defines `EACH` as its own name and includes a list from each/ is read again for
// every type in that list, with `T` standing for the type.
#pragma once

#include "library.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

// clang-format off
//                     bits  kind      signed  unsigned  lowest     highest
#define TRAITS_char    8,    SIGNED,   char,   uchar,    CHAR_MIN,  CHAR_MAX
#define TRAITS_uchar   8,    UNSIGNED, char,   uchar,    0,         UCHAR_MAX
#define TRAITS_short   16,   SIGNED,   short,  ushort,   SHRT_MIN,  SHRT_MAX
#define TRAITS_ushort  16,   UNSIGNED, short,  ushort,   0,         USHRT_MAX
#define TRAITS_int     32,   SIGNED,   int,    uint,     INT_MIN,   INT_MAX
#define TRAITS_uint    32,   UNSIGNED, int,    uint,     0,         UINT_MAX
#define TRAITS_long    64,   SIGNED,   long,   ulong,    LONG_MIN,  LONG_MAX
#define TRAITS_ulong   64,   UNSIGNED, long,   ulong,    0,         ULONG_MAX
#define TRAITS_half    16,   FLOATING, short,  ushort,   -INFINITY, INFINITY
#define TRAITS_float   32,   FLOATING, int,    uint,     -INFINITY, INFINITY
#define TRAITS_double  64,   FLOATING, long,   ulong,    -INFINITY, INFINITY
// clang-format on

#define SIGNED 1
#define UNSIGNED 2
#define FLOATING 3

#define TRAIT_NOW(column, ...) column(__VA_ARGS__)
#define TRAIT(column, type) TRAIT_NOW(column, JOIN(TRAITS_, type))
#define COLUMN_1(a, b, c, d, e, f) a
#define COLUMN_2(a, b, c, d, e, f) b
#define COLUMN_3(a, b, c, d, e, f) c
#define COLUMN_4(a, b, c, d, e, f) d
#define COLUMN_5(a, b, c, d, e, f) e
#define COLUMN_6(a, b, c, d, e, f) f

#define BITS_OF(type) TRAIT(COLUMN_1, type)
#define KIND_OF(type) TRAIT(COLUMN_2, type)
#define LOWEST_OF(type) TRAIT(COLUMN_5, type)
#define HIGHEST_OF(type) TRAIT(COLUMN_6, type)

// Of `T`. `S` and `U` are the signed and unsigned integers of its size.
#define BITS BITS_OF(T)
#define KIND KIND_OF(T)
#define S TRAIT(COLUMN_3, T)
#define U TRAIT(COLUMN_4, T)
#define LOWEST ((T)LOWEST_OF(T))
#define HIGHEST ((T)HIGHEST_OF(T))

/// The literal `float_value` where `T` is float and `double_value` where it is double, so that a
/// device without doubles never meets one.
#define PER_PRECISION(float_value, double_value) JOIN(PICK_, T)(float_value, double_value)
#define PICK_float(a, b) a
#define PICK_double(a, b) b

/// The vector of `n` lanes, or the scalar where `n` is empty.
#define VECTOR(type, n) JOIN(type, n)
#define AS(type, value) __builtin_astype((value), type)

// clang-format off
#define EACH_WIDTH(DEFINE) DEFINE(2) DEFINE(3) DEFINE(4) DEFINE(8) DEFINE(16)
// clang-format on

/// `ITEM(0), ITEM(1)...` for `n` lanes, numbered by hexadecimal digits as swizzles are.
#define LANES(n, ITEM) LANES_##n(ITEM)
#define LANES_2(F) F(0), F(1)
#define LANES_3(F) LANES_2(F), F(2)
#define LANES_4(F) LANES_3(F), F(3)
#define LANES_8(F) LANES_4(F), F(4), F(5), F(6), F(7)
#define LANES_16(F) LANES_8(F), F(8), F(9), F(a), F(b), F(c), F(d), F(e), F(f)

/// The compiler folds this wherever it knows the pointer's address space.
#define IS_LOCAL(pointer) (get_fence((const void*)(pointer)) == CLK_LOCAL_MEM_FENCE)
