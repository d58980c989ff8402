#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Where a generic pointer may point: nowhere if it is only ever null, `generic` if that varies.
using PointsTo = std::optional<ir::Space>;

PointsTo join(PointsTo a, PointsTo b);

/// Where the generic pointers of one function point, whatever path it takes. Pointers that are kept
/// in memory may point anywhere.
class SpaceInference {
 public:
  /// What a function returns when its generic parameters point there.
  using CallResult = std::function<PointsTo(ir::Function& callee, const std::vector<PointsTo>&)>;

  /// `arguments` has an entry for each generic parameter.
  SpaceInference(ir::Function& function, const std::vector<PointsTo>& arguments,
                 CallResult call_result);

  /// For a pointer into a named space, that space.
  PointsTo of(const ir::Expression& pointer) const;
  std::vector<PointsTo> of_arguments(const ir::Expression& call) const;
  PointsTo result() const { return result_; }
  /// The generic pointer variables whose every use is in sight.
  const std::unordered_map<ir::Variable*, PointsTo>& variables() const { return variables_; }

 private:
  void find_variables(ir::Function& function);
  PointsTo stored_in(const ir::Expression& place) const;

  CallResult call_result_;
  std::unordered_map<ir::Variable*, PointsTo> variables_;
  PointsTo result_;
};

}  // namespace koine::compiler
