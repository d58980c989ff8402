#include "compiler/optimize/remove_returns.hpp"

#include <algorithm>
#include <iterator>

namespace koine::compiler {
namespace {

constexpr unsigned deepest_return = 8;

bool ends_in_return(const ir::Block& block) {
  return !block.empty() && block.back().is<ir::Return>();
}

/// Nothing follows the block.
void remove_returns_from(ir::Block& block, unsigned depth) {
  for (auto next = block.begin(); next != block.end() && depth < deepest_return; ++next) {
    if (next->is<ir::Return>()) return void(block.erase(next, block.end()));
    if (auto* scope = next->as<ir::Block>(); scope != nullptr && next + 1 == block.end())
      remove_returns_from(*scope, depth);
    auto* branch = next->as<ir::If>();
    if (branch == nullptr) continue;
    if (ends_in_return(branch->then) || ends_in_return(branch->otherwise)) {
      ir::Block& goes_on = ends_in_return(branch->then) ? branch->otherwise : branch->then;
      std::move(next + 1, block.end(), std::back_inserter(goes_on));
      block.erase(next + 1, block.end());
    }
    if (next + 1 != block.end()) continue;
    remove_returns_from(branch->then, depth + 1);
    remove_returns_from(branch->otherwise, depth + 1);
  }
}

}  // namespace

void remove_returns(ir::Block& body) { remove_returns_from(body, 0); }

}  // namespace koine::compiler
