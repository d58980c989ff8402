#include <set>

#include "compiler/analysis/vendor_use.hpp"
#include "compiler/check/portability.hpp"
#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {

void warn_of_vendor_code(ir::Program& program) {
  ir::SourceMap& source = *program.source_map;
  std::vector<ir::Function*> certain = program.kernels;
  std::set<const ir::Function*> seen{certain.begin(), certain.end()};
  for (std::size_t next = 0; next < certain.size(); ++next) {
    ir::for_each_expression(certain[next]->body, [&](ir::Expression& node) {
      if (const auto* call = node.as<ir::Call>();
          call != nullptr && !seen.contains(call->callee) && !source.has_alternative(node.where)) {
        certain.push_back(call->callee);
        seen.insert(call->callee);
      }
      const InstructionSet needed = instruction_set_for(program, node);
      if (needed == InstructionSet::none || source.has_alternative(node.where)) return;
      source.warn(node.where, formatted("{} runs only on that vendor's GPUs: put it under '#if "
                                        "{}', and portable code under '#else' [-Wportability]",
                                        described_vendor_use(program, node), macro_of(needed)));
    });
  }
}

}  // namespace koine::compiler
