#include "compiler/analysis/range_use.hpp"

#include <algorithm>

namespace koine::compiler {

bool cooperates_in_groups(const ir::Function& kernel) {
  return kernel.synchronizes ||
         std::ranges::any_of(kernel.parameters, [](const ir::Variable* parameter) {
           const ir::Type* type = parameter->type;
           return type->is_pointer() && type->pointee.space == ir::Space::local;
         });
}

bool observes_groups(const ir::Function& kernel) {
  return cooperates_in_groups(kernel) ||
         std::ranges::any_of(kernel.parameters, [](const ir::Variable* parameter) {
           const auto* query = parameter->range_query();
           return query != nullptr && query->kind >= ir::RangeQuery::Kind::local_id;
         });
}

bool asks_for_global_id(const ir::Function& kernel, unsigned dimension) {
  return std::ranges::any_of(kernel.parameters, [&](const ir::Variable* parameter) {
    return parameter->is_global_id(dimension);
  });
}

}  // namespace koine::compiler
