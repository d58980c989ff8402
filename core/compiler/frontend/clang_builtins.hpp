#pragma once

// Those of Clang's own built-in functions that the dialect has.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clang {
class Preprocessor;
class IdentifierInfo;
}  // namespace clang

namespace koine::compiler {

struct ClangBuiltin {
  enum class Form : std::uint8_t {
    library,     ///< The library's `function` of the same operands.
    lanewise,    ///< Likewise, of vectors too; `abs`, `min` and `max` also of reals.
    reduction,   ///< `function` of all of a vector's lanes.
    on_bits,     ///< Likewise, of its first operand's bits as unsigned.
    count,       ///< Likewise, but a second operand is the result for zero.
    bytes,       ///< Likewise, with its pointers as pointers to bytes.
    overflow,    ///< Likewise, with its two numbers as 128 bits each.
    first,       ///< A hint that gives its first operand.
    hint,        ///< One that gives nothing, but whose operands are evaluated.
    assumption,  ///< One whose operands are not.
    constant,    ///< Clang knows its value.
    load,
    store,
    trap,
    own_syntax,  ///< Clang makes no call of it.
  };

  Form form = Form::library;
  std::string function;
};

inline constexpr std::string_view amd_builtin_prefix = "__builtin_amdgcn_";

std::optional<ClangBuiltin> find_clang_builtin(std::string_view name);

/// Makes `__has_builtin` answer for the dialect rather than for Clang. The others are hidden only
/// from the preprocessor, so that a call of one is still refused by name.
class BuiltinQueries {
 public:
  void attach(clang::Preprocessor& preprocessor, bool has_amd_builtins);
  /// Before each token reaches the parser.
  void reveal();

 private:
  void hide_unsupported(bool is_hidden);

  clang::Preprocessor* preprocessor_ = nullptr;
  bool has_amd_builtins_ = false;
  bool is_hiding_ = false;
  std::vector<std::pair<clang::IdentifierInfo*, unsigned>> unsupported_;
};

}  // namespace koine::compiler
