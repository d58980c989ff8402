#pragma once

#include "compiler/target.hpp"

namespace koine::backend_opencl {

/// `profile` is `cpu`, `nvidia`, or empty for any other driver.
std::optional<compiler::Target> describe_target(std::string_view profile);

}  // namespace koine::backend_opencl
