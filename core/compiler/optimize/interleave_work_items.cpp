#include "compiler/optimize/interleave_work_items.hpp"

#include <algorithm>

#include "compiler/analysis/statement_facts.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/expand_updates.hpp"
#include "compiler/optimize/remove_returns.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

/// Each interleaved branch comes with a plain copy for work-items that part ways, so the code grows
/// with their depth. Early returns count, since they become branches.
constexpr unsigned deepest_branch = 8;

bool touches_memory(const ir::Expression& node) {
  const bool is_access = node.is<ir::Load>() || node.is<ir::Assign>();
  return node.is<ir::Call>() || (is_access && ir::enclosing_variable(node[0]) == nullptr);
}

bool loads_anything(ir::Block& block) {
  bool found = false;
  ir::for_each_expression(block, [&](ir::Expression& node) {
    found |= !node.is<ir::Assign>() && touches_memory(node);
  });
  return found;
}

class Interleaver {
 public:
  Interleaver(ir::Program& program, ir::Function& function, std::uint32_t count)
      : program_{program}, function_{function}, items_(count) {}

  void run() {
    ir::Block body = std::move(function_.body);
    function_.body.clear();
    const std::vector<ir::Variable*> parameters = function_.parameters;
    for (std::size_t item = 1; item < items_.size(); ++item) {
      for (const ir::Variable* id : parameters) {
        if (!id->is_global_id(0)) continue;
        items_[item][id] =
            program_.add_parameter(function_, formatted("{}_item_{}", id->name, item), id->type);
      }
    }
    for (ir::Variable* parameter : changed_parameters(body)) {
      duplicate(parameter, [&](ir::Variable* copy) {
        function_.body.push_back(ir::declare(copy, ir::value_of(parameter)));
      });
    }
    for (ir::Variable* temporary : std::vector{function_.temporaries}) {
      duplicate(temporary, [&](ir::Variable* copy) { function_.temporaries.push_back(copy); });
    }
    ir::for_each_statement(body, [&](ir::Statement& statement) {
      if (const auto* declaration = statement.as<ir::Declare>())
        duplicate(declaration->variable, [](ir::Variable*) {});
    });
    std::ranges::move(interleaved(body, 0), std::back_inserter(function_.body));
  }

 private:
  std::vector<ir::Variable*> changed_parameters(ir::Block& body) const {
    std::set<const ir::Variable*> changed;
    ir::for_each_expression(body, [&](ir::Expression& node) {
      if (node.is<ir::Assign>() || node.is<ir::Update>() || node.is<ir::AddressOf>() ||
          node.is<ir::Decay>()) {
        changed.insert(ir::enclosing_variable(node[0]));
      }
    });
    std::vector<ir::Variable*> parameters = function_.parameters;
    std::erase_if(parameters,
                  [&](const ir::Variable* parameter) { return !changed.contains(parameter); });
    return parameters;
  }

  /// The first work-item keeps the variable; each other gets one of its own.
  void duplicate(ir::Variable* variable, const std::function<void(ir::Variable*)>& on_copy) {
    variable->is_restrict = false;
    for (std::size_t item = 1; item < items_.size(); ++item) {
      on_copy(items_[item][variable] = program_.add_variable(*variable));
    }
  }

  /// Appends `statement` once for each work-item.
  void repeat(const ir::Statement& statement, ir::Block& into) const {
    for (const ir::Renaming& item : items_) {
      ir::Block copy{statement};
      ir::rename(copy, item);
      into.push_back(std::move(copy[0]));
    }
  }

  /// Has every work-item evaluate `value` now, and leaves its result in its place.
  void evaluate_first(ir::Expression& value, ir::Location where, ir::Block& into) {
    if (ir::is_trivial(value)) return;
    ir::Variable* saved = program_.add_variable("value", value.type);
    duplicate(saved, [](ir::Variable*) {});
    repeat(ir::declare(saved, std::exchange(value, ir::value_of(saved)), where), into);
  }

  ir::Block interleaved(ir::Block& block, unsigned depth) {
    ir::Block result;
    for (ir::Statement& statement : block) {
      auto* branch = statement.as<ir::If>();
      if (auto* evaluation = statement.as<ir::Evaluate>()) {
        add_effect(evaluation->value, statement.where, result);
      } else if (auto* scope = statement.as<ir::Block>()) {
        result.push_back({interleaved(*scope, depth), statement.where});
      } else if (branch != nullptr && depth < deepest_branch &&
                 (loads_anything(branch->then) || loads_anything(branch->otherwise))) {
        add_branch(statement, depth, result);
      } else {
        repeat(statement, result);
      }
    }
    return result;
  }

  void add_effect(ir::Expression& effect, ir::Location where, ir::Block& into) {
    if (effect.is<ir::Sequence>()) {
      for (ir::Expression& step : effect.operands) add_effect(step, where, into);
      return;
    }
    if (effect.is<ir::Call>()) {
      for (ir::Expression& argument : effect.operands) evaluate_first(argument, where, into);
    } else if (effect.is<ir::Assign>() && touches_memory(effect)) {
      evaluate_first(effect[1], where, into);
      for (ir::Expression& part : ir::whole_object(effect[0]).operands) {
        if (!part.type->is_array() && ir::any_node(part, touches_memory))
          evaluate_first(part, where, into);
      }
    }
    repeat(ir::evaluate(std::move(effect), where), into);
  }

  /// If all go one way, they go together. Otherwise each goes by itself.
  void add_branch(ir::Statement& statement, unsigned depth, ir::Block& into) {
    ir::If& branch = *statement.as<ir::If>();
    branch.condition =
        ir::convert(program_.types.scalar(Scalar::boolean), std::move(branch.condition));
    evaluate_first(branch.condition, statement.where, into);
    ir::Block choice;
    repeat(statement, choice);
    for (const bool taken : {false, true}) {
      ir::Block& way = taken ? branch.then : branch.otherwise;
      if (!loads_anything(way)) continue;
      ir::If together{all_agree(branch.condition, taken), interleaved(way, depth + 1),
                      std::move(choice)};
      choice = {{std::move(together), statement.where}};
    }
    into.push_back(std::move(choice[0]));
  }

  ir::Expression all_agree(const ir::Expression& condition, bool truth) const {
    ir::Types& types = program_.types;
    std::optional<ir::Expression> all;
    for (const ir::Renaming& item : items_) {
      ir::Expression one = truth ? condition
                                 : ir::node(ir::Unary{ir::UnaryOp::logical_not},
                                            types.scalar(Scalar::i32), condition);
      ir::rename(one, item);
      all = all ? ir::node(ir::Binary{ir::BinaryOp::logical_and}, types.scalar(Scalar::i32),
                           std::move(*all), std::move(one))
                : std::move(one);
    }
    return std::move(*all);
  }

  ir::Program& program_;
  ir::Function& function_;
  std::vector<ir::Renaming> items_;
};

}  // namespace

ir::Function* interleave_work_items(ir::Program& program, const ir::Function& kernel,
                                    std::uint32_t count) {
  ir::Function& function = ir::clone(program, kernel);
  remove_returns(function.body);
  if (find_statement<ir::Return>(function.body) != nullptr ||
      find_statement<ir::Label>(function.body) != nullptr) {
    return nullptr;
  }

  function.name += "_interleaved";
  expand_updates(program, function, [](const ir::Expression& update) {
    return ir::enclosing_variable(update[0]) == nullptr;
  });
  Interleaver{program, function, count}.run();
  return &function;
}

}  // namespace koine::compiler
