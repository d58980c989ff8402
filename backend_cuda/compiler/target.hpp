#pragma once

#include "compiler/target.hpp"

namespace koine::backend_cuda {

/// `profile` is `sm_90` and the like for machine code, `compute_90` for PTX, or empty for `sm_75`.
std::optional<compiler::Target> describe_target(std::string_view profile);

}  // namespace koine::backend_cuda
