#pragma once

#include <string_view>

#include "compiler/target.hpp"

namespace koine::compiler {

/// A keyword, type or macro of the target's language or compiler.
bool is_reserved(std::string_view name, const Target& target);
/// Reserved whatever follows it, so that only a prefix can help.
bool has_reserved_prefix(std::string_view name, const Target& target);

}  // namespace koine::compiler
