#include "compiler/optimize/commit_to_main_path.hpp"

#include "compiler/analysis/statement_facts.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"

namespace koine::compiler {
namespace {

class MainPathFinder {
 public:
  MainPathFinder(ir::Types& types, const ir::Function& function, Behaviours& behaviours)
      : types_{types}, behaviours_{behaviours} {
    for (const ir::Variable* parameter : function.parameters) {
      if (parameter->is_global_id(0) || parameter->is_global_id(1)) from_ids_.insert(parameter);
    }
  }

  /// False once something may have been written.
  bool commit(ir::Block& block) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      auto* branch = block[i].as<ir::If>();
      const bool is_plain_test = branch != nullptr && behaviours_.is_pure(branch->condition) &&
                                 behaviours_.within(block[i]).touches_memory() &&
                                 !behaviours_.within(branch->condition).reads &&
                                 !names_any(branch->condition, from_data_);
      if (is_plain_test && names_any(branch->condition, from_ids_)) {
        ir::Block main = leave_only_exit(*branch);
        block.insert(block.begin() + static_cast<std::ptrdiff_t>(i) + 1,
                     std::make_move_iterator(main.begin()), std::make_move_iterator(main.end()));
      } else if (is_plain_test) {
        const bool is_clean = commit(branch->then);
        if (!commit(branch->otherwise) || !is_clean) return false;
      } else if (!pass(block[i])) {
        return false;
      }
    }
    return true;
  }

 private:
  static bool names_any(const ir::Expression& root, const VariableSet& variables) {
    return ir::any_node(root, [&](const ir::Expression& node) {
      return variables.contains(ir::variable_of(node));
    });
  }

  ir::Block leave_only_exit(ir::If& branch) {
    if (node_count(branch.then) > node_count(branch.otherwise)) {
      std::swap(branch.then, branch.otherwise);
      branch.condition = ir::node(ir::Unary{ir::UnaryOp::logical_not}, types_.scalar(Scalar::i32),
                                  std::move(branch.condition));
    }
    branch.then = {ir::return_value(ir::zero(types_.scalar(Scalar::boolean)))};
    return std::exchange(branch.otherwise, {});
  }

  /// A test of loaded data would part the work-items of most tiles, so it is no exit.
  bool pass(ir::Statement& statement) {
    const Behaviour behaviour = behaviours_.within(statement);
    bool is_from_data = behaviour.reads;
    bool is_from_ids = false;
    ir::for_each_expression(statement, [&](ir::Expression& node) {
      is_from_data |= from_data_.contains(ir::variable_of(node));
      is_from_ids |= from_ids_.contains(ir::variable_of(node));
    });
    if (is_from_data) from_data_.merge(variables_set_by(statement));
    if (is_from_ids) from_ids_.merge(variables_set_by(statement));
    return !behaviour.has_effect();
  }

  ir::Types& types_;
  Behaviours& behaviours_;
  VariableSet from_ids_;
  VariableSet from_data_;
};

}  // namespace

void commit_to_main_path(ir::Program& program, ir::Function& function, Behaviours& behaviours) {
  function.result = program.types.scalar(Scalar::boolean);
  MainPathFinder{program.types, function, behaviours}.commit(function.body);
  function.body.push_back(ir::return_value(ir::constant(function.result, 1)));
}

}  // namespace koine::compiler
