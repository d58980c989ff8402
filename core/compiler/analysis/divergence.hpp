#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

enum class Rigour : std::uint8_t {
  likely,   ///< For warnings. `goto` and stores through pointers are not followed.
  certain,  ///< Whatever cannot be followed is taken to differ between work-items.
  certain_if_sub_groups_are_full,
};

/// The calls that other work-items take part in, and that only some of a group may reach. They are
/// in source order.
std::vector<const ir::Expression*> divergent_builtins(const std::vector<ir::Function*>& kernels,
                                                      Rigour rigour);

/// The first of those in which a sub-group's lanes meet; null if there is none.
const ir::Expression* divergent_exchange(ir::Function& kernel, Rigour rigour);

}  // namespace koine::compiler
