#include "compiler/optimize/keep_in_registers.hpp"

#include <algorithm>

#include "compiler/analysis/effects.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/optimize/straighten.hpp"

namespace koine::compiler {
namespace {

class RegisterKeeper {
 public:
  RegisterKeeper(ir::Program& program, ir::Function& function, const ParameterFacts& known,
                 Behaviours& behaviours)
      : program_{program},
        known_{known},
        behaviours_{behaviours},
        exposed_{EffectAnalysis::exposed_in(function)},
        indices_{function, known.values, behaviours} {}

  void rewrite(ir::Statement& statement) {
    auto* loop = statement.as<ir::Loop>();
    if (loop == nullptr || !is_simple(statement, *loop)) return;
    const VariableSet changed = variables_set_by(statement);
    std::vector<std::vector<ir::Expression*>> elements;
    VariableSet buffers;
    for (ir::Statement& inner : loop->body) {
      const ir::Expression* place = stored_place(inner);
      const Address* address = place != nullptr ? indices_.address_of(*place) : nullptr;
      if (address == nullptr || !place->type->is_number() || !stays_put(*place, changed) ||
          may_have_name(space_of(*place, address))) {
        continue;
      }
      auto uses = all_uses_of(*place, *address, statement);
      if (!uses.empty() && buffers.insert(address->parameter).second)
        elements.push_back(std::move(uses));
    }
    if (!elements.empty()) keep(elements, statement);
  }

 private:
  bool is_simple(ir::Statement& statement, ir::Loop& loop) {
    return loop.form != ir::Loop::Form::do_while && loop.condition &&
           behaviours_.is_pure(*loop.condition) && !behaviours_.within(*loop.condition).reads &&
           !exits_of(loop.body).any() && find_statement<ir::Loop>(loop.body) == nullptr &&
           !behaviours_.within(statement).communicates;
  }

  bool stays_put(const ir::Expression& place, const VariableSet& changed) {
    return behaviours_.is_pure(place) && !behaviours_.within(place).reads &&
           !ir::any_node(place, [&](const ir::Expression& node) {
             const ir::Variable* variable = ir::variable_of(node);
             return changed.contains(variable) || exposed_.contains(variable);
           });
  }

  /// The places in the loop that are this element, itself first. None if another may overlap it.
  std::vector<ir::Expression*> all_uses_of(const ir::Expression& place, const Address& address,
                                           ir::Statement& loop) {
    std::vector<ir::Expression*> uses;
    bool is_alone = true;
    ir::for_each_expression(loop, [&](ir::Expression& node) {
      if (!is_memory_access(node)) return void(is_alone &= !behaviours_.of(node).touches_memory());
      const Address* other = indices_.address_of(node[0]);
      if (other != nullptr && other->bytes == address.bytes && node[0].type == place.type) {
        uses.insert(&node[0] == &place ? uses.begin() : uses.end(), &node[0]);
      } else {
        is_alone &= known_.are_apart(place, &address, node[0], other);
      }
    });
    if (!is_alone) uses.clear();
    return uses;
  }

  /// A loop that never runs must not touch the element, which may not exist.
  void keep(const std::vector<std::vector<ir::Expression*>>& elements, ir::Statement& statement) {
    ir::If entered{*statement.as<ir::Loop>()->condition};
    ir::Block stores;
    for (const std::vector<ir::Expression*>& uses : elements) {
      const ir::Expression place = *uses.front();
      ir::Variable* kept = program_.add_variable("kept", place.type);
      entered.then.push_back(ir::declare(kept, ir::load(place), statement.where));
      stores.push_back(ir::evaluate(ir::assign(place, ir::value_of(kept)), statement.where));
      for (ir::Expression* use : uses) *use = ir::place_of(kept);
    }
    const ir::Location where = statement.where;
    entered.then.push_back(std::move(statement));
    std::ranges::move(stores, std::back_inserter(entered.then));
    statement = {std::move(entered), where};
  }

  ir::Program& program_;
  const ParameterFacts& known_;
  Behaviours& behaviours_;
  VariableSet exposed_;
  IndexAnalysis indices_;
};

}  // namespace

void keep_in_registers(ir::Program& program, ir::Function& function, const ParameterFacts& known,
                       Behaviours& behaviours) {
  RegisterKeeper keeper{program, function, known, behaviours};
  ir::for_each_statement(function.body,
                         [&](ir::Statement& statement) { keeper.rewrite(statement); });
}

}  // namespace koine::compiler
