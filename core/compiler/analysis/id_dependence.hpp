#pragma once

#include <cstdint>
#include <unordered_map>

#include "compiler/analysis/behaviour.hpp"
#include "compiler/analysis/statement_facts.hpp"

namespace koine::compiler {

/// The dimensions along which something may differ between work-items.
struct Axes {
  bool x = false;
  bool y = false;

  bool any() const { return x || y; }
  Axes& operator|=(Axes other) { return *this = {x || other.x, y || other.y}; }
  bool operator==(const Axes&) const = default;
};

/// Which of a kernel's values are the same for work-items that differ only in their ids of
/// dimensions 0 and 1, and not in a group id that it uses. That holds of loads too, in a kernel
/// without data races. Code that writes memory counts as different for all, and a barrier as the
/// same. The kernel has no labels, and its loops have no starts.
class IdDependence {
 public:
  /// Only the axes in `considered` count.
  IdDependence(ir::Function& kernel, Axes considered, Behaviours& behaviours);

  Axes of(const ir::Variable* variable) const;
  /// What it reads and sets, as a whole.
  Axes of(ir::Expression& root) const;
  Axes of(ir::Statement& statement) const;

  /// It is a branch or a loop that all work-items go through the same way, so its parts can be
  /// asked about one by one. In any other statement, all that is set varies as the whole does.
  bool is_common(ir::Statement& statement) const;

 private:
  Axes of_node(const ir::Expression& node) const;
  bool has_varying_exit(ir::Block& block) const;
  void spread(ir::Block& block);
  void spread_step(ir::Expression& step);
  void include(const VariableSet& variables, Axes axes);

  Axes considered_;
  Behaviours& behaviours_;
  std::unordered_map<const ir::Variable*, Axes> variables_;
  bool has_grown_ = true;
};

}  // namespace koine::compiler
