#include "compiler/optimize/commit_to_main_path.hpp"

#include "compiler/analysis/id_dependence.hpp"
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
        make_exit(block, i);
      } else if (is_plain_test) {
        const bool is_clean = commit(branch->then);
        if (!commit(branch->otherwise) || !is_clean) return false;
      } else if (!pass(block[i])) {
        return false;
      }
    }
    return true;
  }

  /// A tile goes through a test that may vary one work-item at a time. So an exit within it could
  /// come after another work-item's effect, and the test has to be an exit itself.
  void lift_exits(ir::Block& block, const IdDependence& dependence) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      auto* branch = block[i].as<ir::If>();
      if (branch == nullptr || !exits_of(block[i]).returns) continue;
      if (dependence.is_common(block[i])) {
        lift_exits(branch->then, dependence);
        lift_exits(branch->otherwise, dependence);
      } else if (!is_exit(*branch)) {
        make_exit(block, i);
      }
    }
  }

 private:
  static bool is_exit(const ir::If& branch) {
    return branch.otherwise.empty() && branch.then.size() == 1 && branch.then[0].is<ir::Return>();
  }

  static bool names_any(const ir::Expression& root, const VariableSet& variables) {
    return ir::any_node(root, [&](const ir::Expression& node) {
      return variables.contains(ir::variable_of(node));
    });
  }

  /// The way with more work comes to follow the test.
  void make_exit(ir::Block& block, std::size_t position) {
    ir::If& branch = *block[position].as<ir::If>();
    if (node_count(branch.then) > node_count(branch.otherwise)) {
      std::swap(branch.then, branch.otherwise);
      branch.condition = ir::node(ir::Unary{ir::UnaryOp::logical_not}, types_.scalar(Scalar::i32),
                                  std::move(branch.condition));
    }
    branch.then = {ir::return_value(ir::zero(types_.scalar(Scalar::boolean)))};
    ir::Block main = std::exchange(branch.otherwise, {});
    block.insert(block.begin() + static_cast<std::ptrdiff_t>(position) + 1,
                 std::make_move_iterator(main.begin()), std::make_move_iterator(main.end()));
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
  MainPathFinder finder{program.types, function, behaviours};
  finder.commit(function.body);
  finder.lift_exits(function.body, {function, {.x = true, .y = true}, behaviours});
  function.body.push_back(ir::return_value(ir::constant(function.result, 1)));
}

}  // namespace koine::compiler
