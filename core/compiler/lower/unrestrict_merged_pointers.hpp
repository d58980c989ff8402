#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// NVIDIA's compiler takes `flag ? a : b` to be based on `a` alone if that is `restrict`, and then
/// misses what is written through it to `b`. So this takes `restrict` from every pointer that may
/// meet another in one variable or expression. It also makes such pointers itself, from
/// `flag ? a[i] : b[j]`, and so buffers whose loads may merge lose it too, unless all are only
/// read.
///
/// When it inlines a function with any `restrict` parameter, it can miss such a write even if
/// neither `a` nor `b` is one. So a function in which pointers meet, or that calls one, loses every
/// `restrict`. Entry points are never inlined, and keep theirs.
void unrestrict_merged_pointers(ir::Program& program);

}  // namespace koine::compiler
