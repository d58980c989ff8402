#pragma once

#include "compiler/analysis/index_analysis.hpp"

namespace koine::compiler {

/// Gives a kernel two last parameters: the local memory that `stage_rows` needs, and its local id.
void add_stage(ir::Program& program, ir::Function& kernel);

/// Where each work-item loads or stores a long piece of a row of its own, has the group do that
/// together through local memory, so that neighbouring threads touch neighbouring bytes. Gives
/// whether there is such a place.
///
/// The function has a stage, is committed to its main path, and has had its accesses widened. A
/// whole group of `module::staging_threads` must call it, and all get the same answer.
bool stage_rows(ir::Program& program, ir::Function& function, const ParameterFacts& known,
                Behaviours& behaviours);

}  // namespace koine::compiler
