#pragma once

#include <unordered_map>
#include <unordered_set>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// What evaluating something does to the objects that more than one function can reach.
struct Effects {
  bool reads = false;
  bool writes = false;

  bool any() const { return reads || writes; }
  /// The order of the two can change a result.
  bool conflicts_with(Effects other) const {
    return (writes && other.any()) || (reads && other.writes);
  }
  Effects& operator|=(Effects other) {
    reads |= other.reads;
    writes |= other.writes;
    return *this;
  }
};

/// The effects of a program's functions, while their built-ins are not yet linked.
class EffectAnalysis {
 public:
  using Variables = std::unordered_set<const ir::Variable*>;

  explicit EffectAnalysis(const ir::Program& program);

  /// Those of the function's own variables that a pointer may lead to.
  static Variables exposed_in(ir::Function& function);

  /// Of the node itself, without its operands'.
  Effects of(const ir::Expression& node, const Variables& exposed) const;

 private:
  std::unordered_map<const ir::Function*, Effects> of_calls_;
};

}  // namespace koine::compiler
