#pragma once

// Files that are built into the program, by cmake/Embed.cmake. A zero byte follows each.

#include <string_view>

namespace koine::compiler::embedded {

std::string_view opencl_c_base_h();  ///< Clang's types and constants for OpenCL C.
std::string_view builtin_library();  ///< What `koine-pack-library` made of core/builtins.

}  // namespace koine::compiler::embedded
