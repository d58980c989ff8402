#pragma once

#include "compiler/target.hpp"

namespace koine::backend_hip {

/// `profile` is a processor such as `gfx942`, or empty for `gfx90a`.
std::optional<compiler::Target> describe_target(std::string_view profile);

}  // namespace koine::backend_hip
