#include "compiler/analysis/vendor_use.hpp"

#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {

const ir::VendorCode* vendor_code_of(const ir::Program& program, const ir::Expression& node) {
  const auto* call = node.as<ir::Builtin>();
  if (call == nullptr || !call->name.starts_with(ir::vendor_code_prefix)) return nullptr;
  return &program.vendor_code.at(std::stoul(call->name.substr(ir::vendor_code_prefix.size())));
}

InstructionSet instruction_set_for(const ir::Program& program, const ir::Expression& node) {
  if (const ir::VendorCode* code = vendor_code_of(program, node)) return code->instruction_set;
  const auto* call = node.as<ir::Builtin>();
  return call != nullptr && call->name.starts_with("amd_") ? InstructionSet::amdgcn
                                                           : InstructionSet::none;
}

std::string described_vendor_use(const ir::Program& program, const ir::Expression& node) {
  const ir::VendorCode* code = vendor_code_of(program, node);
  if (code == nullptr || !code->function.empty())
    return formatted("AMD's function '{}'",
                     code != nullptr ? code->function : node.as<ir::Builtin>()->name);
  return formatted("this inline assembly, taken for {},",
                   code->instruction_set == InstructionSet::ptx ? "NVIDIA's PTX" : "AMD's");
}

const ir::Expression* find_vendor_call(ir::Function& function) {
  const ir::Expression* found = nullptr;
  for (ir::Function* reached : ir::reachable_from({&function})) {
    ir::for_each_expression(reached->body, [&](ir::Expression& node) {
      const auto* call = node.as<ir::Call>();
      if (found == nullptr && call != nullptr && call->callee->is_vendor_code) found = &node;
    });
  }
  return found;
}

}  // namespace koine::compiler
