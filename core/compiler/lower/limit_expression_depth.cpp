#include "compiler/lower/limit_expression_depth.hpp"

#include <algorithm>

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

constexpr unsigned deepest_expression = 48;

class DepthLimiter {
 public:
  DepthLimiter(ir::Program& program, ir::Function& function)
      : program_{program}, function_{function} {}

  /// Whatever is cut out is evaluated just before `value`. Gives the depth that remains.
  unsigned limit(ir::Expression& value) {
    // Braces are no expression, so nothing can stand before them.
    if (value.is<ir::Aggregate>()) {
      unsigned depth = 0;
      for (ir::Expression& part : value.operands) depth = std::max(depth, limit(part));
      return depth + 1;
    }
    std::vector<ir::Expression> steps;
    const unsigned depth = cut_operands(value, steps);
    value = ir::after(std::move(steps), std::move(value));
    return depth;
  }

 private:
  /// True of an operand that is evaluated only after, or depending on, the first.
  static bool is_sequenced(const ir::Expression& parent, std::size_t operand) {
    const auto* binary = parent.as<ir::Binary>();
    return operand > 0 && (parent.is<ir::Conditional>() || parent.is<ir::Sequence>() ||
                           (binary != nullptr && ir::is_logical(binary->op)));
  }

  unsigned cut_operands(ir::Expression& parent, std::vector<ir::Expression>& steps) {
    unsigned deepest = 0;
    for (std::size_t i = 0; i < parent.operands.size(); ++i) {
      ir::Expression& operand = parent[i];
      unsigned depth = is_sequenced(parent, i) ? limit(operand) : cut_operands(operand, steps);
      if (depth >= deepest_expression && !is_sequenced(parent, i) && !ir::is_place(operand) &&
          !operand.type->is_void() && !operand.type->is_array()) {
        operand = ir::reusable(program_, function_, std::move(operand), steps);
        depth = 1;
      }
      deepest = std::max(deepest, depth);
    }
    return deepest + 1;
  }

  ir::Program& program_;
  ir::Function& function_;
};

}  // namespace

void limit_expression_depth(ir::Program& program, ir::Function& function) {
  DepthLimiter limiter{program, function};
  ir::for_each_root(function.body, [&](ir::Expression& root) { limiter.limit(root); });
}

}  // namespace koine::compiler
