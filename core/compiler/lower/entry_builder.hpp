#pragma once

#include "compiler/ir/program.hpp"
#include "compiler/lower/local_layout.hpp"
#include "compiler/target.hpp"
#include "module/module.hpp"

namespace koine::compiler {

/// What an entry point runs.
struct EntryWork {
  ir::Function& kernel;
  ir::Function* interleaved;  ///< Several work-items of it; null if a thread runs one.
  const LocalLayout& locals;
  bool drops_padding = false;  ///< The kernel does, so the entry point must not.
};

/// The function that launches the work under the conditions in `entry`, whose slots it fills in.
ir::Function& build_entry_point(ir::Program& program, const EntryWork& work, const Target& target,
                                module::Variant& entry);

}  // namespace koine::compiler
