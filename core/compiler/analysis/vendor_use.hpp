#pragma once

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Null unless the node is vendor's code that is yet to be lowered.
const ir::VendorCode* vendor_code_of(const ir::Program& program, const ir::Expression& node);

/// For vendor's code, and for AMD's media functions; else `none`.
InstructionSet instruction_set_for(const ir::Program& program, const ir::Expression& node);

/// Such a node in a message: "this inline assembly, taken for NVIDIA's PTX,".
std::string described_vendor_use(const ir::Program& program, const ir::Expression& node);

/// Once it has been lowered, a call of vendor's code within `function`, or within what that calls.
const ir::Expression* find_vendor_call(ir::Function& function);

}  // namespace koine::compiler
