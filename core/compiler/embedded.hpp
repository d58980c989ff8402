#pragma once

// Files that are built into the program, by cmake/Embed.cmake. A zero byte follows each.

#include <map>
#include <string>
#include <string_view>

namespace koine::compiler::embedded {

std::string_view opencl_c_base_h();  ///< Clang's types and constants for OpenCL C.
std::string_view builtin_library();  ///< What `koine-pack-library` made of core/builtins.
/// The files of core/kernel_headers, by the names under which kernels include them.
const std::map<std::string, std::string_view>& kernel_headers();

}  // namespace koine::compiler::embedded
