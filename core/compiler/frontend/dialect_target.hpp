#pragma once

#include <string>

namespace clang {
class CompilerInstance;
}

namespace koine::compiler {

/// Teaches the SPIR target that `clang` has the constraints of NVIDIA's and AMD's assembly, and
/// AMD's built-in functions. So every target can parse them, and refuses only those that a kernel
/// reaches. `__has_builtin` goes by the features of `amd_processor`, which may be empty.
void add_vendors_to_target(clang::CompilerInstance& clang, const std::string& amd_processor);

}  // namespace koine::compiler
