#pragma once

#include <string>

#include "compiler/ir/expression.hpp"

namespace koine::compiler {

/// Why a kernel cannot be rewritten in some way, in a few words for its author.
struct Obstacle {
  ir::Location where;
  std::string reason;
};

}  // namespace koine::compiler
