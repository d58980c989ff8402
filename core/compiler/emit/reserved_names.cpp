#include "compiler/emit/reserved_names.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>
#include <unordered_set>

namespace koine::compiler {
namespace {

using Words = std::unordered_set<std::string_view>;

Words split(std::string_view text) {
  Words words;
  for (const auto word : std::views::split(text, ' ')) words.emplace(word.begin(), word.end());
  return words;
}

// What Koine itself writes, C99's keywords that a macro can make a name, and macros that compilers
// define for the host.
constexpr std::string_view everywhere =
    "asm bool true false typeof main linux unix i386 NULL NAN INFINITY assert offsetof "
    "size_t ptrdiff_t restrict packed aligned noinline always_inline";

constexpr std::string_view in_cpp =
    "alignas alignof and and_eq bitand bitor catch char8_t char16_t char32_t class co_await "
    "co_return co_yield compl concept const_cast consteval constexpr constinit decltype delete "
    "dynamic_cast explicit export friend mutable namespace new noexcept not not_eq nullptr "
    "operator or or_eq private protected public reinterpret_cast requires static_assert "
    "static_cast template this thread_local throw try typeid typename using virtual wchar_t xor "
    "xor_eq std threadIdx blockIdx blockDim gridDim warpSize device global shared constant "
    "va_arg va_copy va_end va_start errno stdin stdout stderr EOF";

// A driver of 2.0 or 3.0 may know these even when it is asked for 1.2.
constexpr std::string_view in_opencl =
    "generic pipe queue_t ndrange_t clk_event_t reserve_id_t memory_order memory_scope "
    "kernel_enqueue_flags_t clk_profiling_info complex imaginary quad uniform INTTYPE "
    "CLANG_MAJOR kernel_exec";

bool is_number_type(std::string_view name) {
  static const Words scalars =
      split("char uchar short ushort int uint long ulong half float double");
  static const Words widths = split(" 2 3 4 8 16");
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  return scalars.contains(name.substr(0, digits)) && widths.contains(name.substr(digits));
}

}  // namespace

bool is_reserved(std::string_view name, const Target& target) {
  static const Words common = split(everywhere);
  static const Words cpp = split(in_cpp);
  static const Words opencl = split(in_opencl);
  return common.contains(name) || is_number_type(name) ||
         (target.language.spelling == Language::Spelling::cpp ? cpp : opencl).contains(name);
}

bool has_reserved_prefix(std::string_view name, const Target& target) {
  const bool is_for_compilers =
      name.size() > 1 && name[0] == '_' &&
      (name[1] == '_' || std::isupper(static_cast<unsigned char>(name[1])) != 0);
  return is_for_compilers ||
         (target.language.spelling == Language::Spelling::opencl_c && name.starts_with("as_")) ||
         std::ranges::any_of(target.reserved_prefixes,
                             [&](const std::string& prefix) { return name.starts_with(prefix); });
}

}  // namespace koine::compiler
