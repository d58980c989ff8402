#pragma once

#include <optional>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// The statements that do what a call of one of the user's functions does; `call` then only names
/// their result. Unset, with the call as it was, unless the function is short and can do without
/// returns and labels.
std::optional<ir::Block> inline_call(ir::Program& program, ir::Function& caller,
                                     ir::Expression& call);

}  // namespace koine::compiler
