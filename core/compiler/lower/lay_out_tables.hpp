#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Vendors' compilers misplace or refuse some constants: 3-vectors, unions, infinities and NaNs.
bool is_awkward_table(const ir::Variable& table);

/// Gives the vendor's compiler each awkward `constant` table as words that Koine has laid out.
void lay_out_tables(ir::Program& program);

/// Clang makes a constant table of any initialiser that it can. This keeps it from doing so with
/// those that hold 3-vectors.
void hide_3_vector_initializers(ir::Program& program, ir::Function& function);

}  // namespace koine::compiler
