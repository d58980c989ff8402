#pragma once

#include <map>
#include <set>
#include <vector>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Finds the loads that a vendor's compiler may turn into one. Where `a[i]` and `b[j]` give one
/// variable its value on two paths, LLVM chooses between the addresses and loads once. It does so
/// through equal operations too, as in `flag ? sum + a[i] : sum + b[j]`.
class MergingLoads {
 public:
  /// Its callees must have been added.
  void add(ir::Function& function);

  /// The parameters whose loads may merge, where one of them is memory that the launch may write.
  /// A parameter without `restrict` counts as that.
  std::set<const ir::Variable*> hazards_of(const ir::Function& entry_point) const;

 private:
  class Finder;

  /// The variables that a value is computed or loaded from, in order. Null stands for memory that a
  /// loaded pointer leads to.
  using Sources = std::vector<const ir::Variable*>;
  /// What comes to one place on each of several paths.
  using Meeting = std::set<Sources>;

  /// Stores merge only with those to the same address, so not with those of another loop.
  struct Target {
    const ir::Variable* variable = nullptr;
    const ir::Loop* loop = nullptr;
    bool accumulates = false;  ///< As `sum += x` does, which has another form than `sum = x`.

    auto operator<=>(const Target&) const = default;
  };
  /// Statements that run together, named by the first. Null for those of a function's own block.
  using Path = const ir::Statement*;
  using Assignments = std::map<Target, std::map<Path, Sources>>;

  /// In terms of a function's parameters.
  struct Summary {
    Sources result;
    Assignments stores;
    std::set<Meeting> meetings;
  };

  std::map<const ir::Function*, Summary> summaries_;
};

}  // namespace koine::compiler
