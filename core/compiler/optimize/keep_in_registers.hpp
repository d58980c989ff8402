#pragma once

#include "compiler/analysis/index_analysis.hpp"

namespace koine::compiler {

/// Where every trip of a loop stores to one element of an unshared buffer, as `out[i] += ...` does,
/// keeps that element in a variable until the loop ends. The function is straightened.
void keep_in_registers(ir::Program& program, ir::Function& function, const ParameterFacts& known,
                       Behaviours& behaviours);

}  // namespace koine::compiler
