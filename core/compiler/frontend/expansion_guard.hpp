#pragma once

#include <functional>
#include <string>

namespace clang {
class Preprocessor;
class Token;
}  // namespace clang

namespace koine::compiler {

/// Abandons the build, with the position, once includes or macros pass a limit. `diagnostics` is
/// where the preprocessor's messages collect. Clang has room for one watcher of tokens, so they are
/// handed on to `watch`.
void guard_expansion(clang::Preprocessor& preprocessor, const std::string& diagnostics,
                     std::function<void(const clang::Token&)> watch);

}  // namespace koine::compiler
