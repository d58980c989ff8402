#pragma once

#include <koine/signature.hpp>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// What the host must know to call the kernel, which no pass may have touched yet.
Signature describe_kernel(const ir::Function& kernel);

}  // namespace koine::compiler
