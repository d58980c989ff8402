// Stands in for the header that Csmith's programs include, in C and in OpenCL C alike. Their `main`
// ends by hashing every global variable, and `platform_main_end` gets the result.
#pragma once

#ifdef __OPENCL_C_VERSION__
typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#define INT8_MIN CHAR_MIN
#define INT8_MAX CHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#else
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#endif

// Csmith's own arithmetic, which steps round whatever C leaves undefined.
#define STATIC static
#define FUNC_NAME(name) safe_##name
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define UNSAFE_FLOAT
#include <safe_math.h>

static uint64_t checksum;
#define crc32_gentab()
#define transparent_crc(value, name, is_verbose) (checksum = checksum * 1000003 + (uint64_t)(value))
#define platform_main_begin()

#ifdef __OPENCL_C_VERSION__
#define platform_main_end(crc, is_verbose)
#define printf(...)
#define main program
int program(void);

kernel void run(global ulong* result) {
  program();
  *result = checksum;
}
#else
#define platform_main_end(crc, is_verbose) printf("result = %" PRIu64 "\n", checksum)
#endif
