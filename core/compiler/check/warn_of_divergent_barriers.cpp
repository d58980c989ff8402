#include "compiler/analysis/builtin_facts.hpp"
#include "compiler/analysis/divergence.hpp"
#include "compiler/check/portability.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {

void warn_of_divergent_barriers(ir::Program& program) {
  for (const ir::Expression* call : divergent_builtins(program.kernels, Rigour::likely)) {
    if (facts_of(*call).party != BuiltinFacts::Party::work_group) continue;
    program.source_map->warn(
        call->where,
        formatted("only some work-items of a group may reach this '{}', which then hangs or gives "
                  "wrong results: move it out of what depends on their ids [-Wportability]",
                  call->as<ir::Builtin>()->name));
  }
}

}  // namespace koine::compiler
