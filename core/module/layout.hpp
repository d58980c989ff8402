#pragma once

// A header that includes this one is both C++ and OpenCL C, so that the runtime and core/builtins
// take a layout from the same lines. Compiled kernels have the layouts built in, which makes them
// part of the .kbin format.

// NOLINTBEGIN(bugprone-macro-parentheses): types and names are being declared.
#ifdef __cplusplus

#include <stdint.h>

#include <array>

#define KOINE_STRUCT(Name) struct Name
#define KOINE_ENUM(Name) enum class Name : uint32_t
#define KOINE_ARRAY(Type, name, length) std::array<Type, length> name
#define KOINE_CONSTANT(Type, name, value) inline constexpr Type name = value

#else

typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define KOINE_STRUCT(Name)          \
  typedef struct koine_##Name Name; \
  struct koine_##Name
#define KOINE_ENUM(Name) \
  typedef uint Name;     \
  enum
#define KOINE_ARRAY(Type, name, length) Type name[length]
#define KOINE_CONSTANT(Type, name, value) enum : Type { name = value }

/// For kernels that see a layout as an array of `ulong`. As an enumerator's value, either is one
/// number in the emitted code.
#define WORDS_IN(Type) (sizeof(Type) / sizeof(ulong))
#define WORD_OF(Type, member) (__builtin_offsetof(Type, member) / sizeof(ulong))

#endif
// NOLINTEND(bugprone-macro-parentheses)
