#pragma once

#include <string>

namespace clang {
class Preprocessor;
}

namespace koine::compiler {

/// Abandons the build, with the position, once includes or macros pass a limit. `diagnostics` is
/// where the preprocessor's messages collect.
void guard_expansion(clang::Preprocessor& preprocessor, const std::string& diagnostics);

}  // namespace koine::compiler
