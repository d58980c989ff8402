#include "compiler/optimize/straighten.hpp"

#include <algorithm>
#include <utility>

#include "compiler/analysis/statement_facts.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/expand_updates.hpp"
#include "compiler/optimize/inline_call.hpp"

namespace koine::compiler {
namespace {

constexpr std::size_t most_nodes_from_calls = 10'000;

/// How many of its first operands a node evaluates whatever their values are.
std::size_t certain_operands(const ir::Expression& node) {
  const auto* binary = node.as<ir::Binary>();
  const bool may_skip = node.is<ir::Conditional>() || (binary && ir::is_logical(binary->op));
  return may_skip && !node[0].type->is_vector() ? 1 : node.operands.size();
}

/// It is a number, or a small struct of them without padding, so that copying each copies it all.
bool is_copied_by_parts(const ir::Type* type) {
  constexpr std::uint64_t largest = 128;
  if (type->is_number()) return type->lanes() != 3 && !type->is(Scalar::boolean);
  if (!type->is_record() || type->record->is_union || type->size() > largest) return false;
  std::uint64_t bytes = 0;
  for (const ir::Field& field : type->record->fields) {
    if (field.is_volatile || !is_copied_by_parts(field.type)) return false;
    bytes += field.type->size();
  }
  return bytes == type->size() && type->record->has_natural_layout();
}

/// A store to the place could change where the place is, as with `p[nodes[0].next]`.
bool may_move_itself(const ir::Expression& place) {
  return may_have_name(ir::qualifiers_of(place).space) &&
         ir::any_node(place, [](const ir::Expression& node) {
           return node.is<ir::Load>() && (!node[0].is<ir::Reference>() || node.type->is_record());
         });
}

class Straightener {
 public:
  Straightener(ir::Program& program, ir::Function& function, Behaviours& behaviours)
      : program_{program}, function_{function}, behaviours_{behaviours} {}

  void straighten(ir::Block& block) {
    ir::Block result;
    for (ir::Statement& statement : block) add(std::move(statement), result);
    block = std::move(result);
  }

 private:
  void add(ir::Statement statement, ir::Block& into) {
    const ir::Location where = statement.where;
    if (auto* scope = statement.as<ir::Block>()) {
      for (ir::Statement& inner : *scope) add(std::move(inner), into);
      return;
    }
    if (auto* evaluation = statement.as<ir::Evaluate>())
      return add_effect(std::move(evaluation->value), where, into);

    if (auto* declared = statement.as<ir::Declare>(); declared != nullptr && declared->value) {
      ir::Expression& value = *declared->value;
      // A variable is in scope in its own initialiser.
      const bool names_itself = ir::any_node(value, [&](const ir::Expression& node) {
        return ir::variable_of(node) == declared->variable;
      });
      if (!names_itself && take_out_of_operands(value, where, into)) open_up(value, where, into);
    } else if (auto* branch = statement.as<ir::If>()) {
      if (behaviours_.is_pure(branch->condition)) take_out(branch->condition, where, into);
      straighten(branch->then);
      straighten(branch->otherwise);
    } else if (auto* loop = statement.as<ir::Loop>()) {
      for (ir::Statement& start : std::exchange(loop->start, {})) add(std::move(start), into);
      straighten(loop->body);
    }
    into.push_back(std::move(statement));
  }

  void add_effect(ir::Expression effect, ir::Location where, ir::Block& into) {
    if (effect.is<ir::Sequence>()) {
      for (ir::Expression& step : effect.operands) add_effect(std::move(step), where, into);
      return;
    }
    if (effect.is<ir::Convert>()) return add_effect(effect.take(0), where, into);
    if (effect.is<ir::Update>() && is_memory_access(effect))
      return add_effect(expanded_update(program_, function_, std::move(effect)), where, into);
    if (behaviours_.is_pure(effect)) return;
    if (take_out_of_operands(effect, where, into)) {
      if (effect.is<ir::Assign>() && is_memory_access(effect))
        return add_store(effect.take(0), effect.take(1), where, into);
      if (open_up(effect, where, into)) return;
    }
    into.push_back(ir::evaluate(std::move(effect), where));
  }

  void add_store(ir::Expression place, ir::Expression value, ir::Location where, ir::Block& into) {
    if (!ir::is_trivial(value)) name(value, where, into);
    if (!value.is<ir::Load>() || !has_parts(place) || may_move_itself(place))
      return into.push_back(ir::evaluate(ir::assign(std::move(place), std::move(value)), where));
    for (std::uint32_t field = 0; field < place.type->record->fields.size(); ++field)
      add_store(ir::member(place, field), ir::load(ir::member(value[0], field)), where, into);
  }

  bool has_parts(const ir::Expression& place) {
    return place.type->is_record() && is_copied_by_parts(place.type) &&
           !ir::qualifiers_of(place).is_volatile && !behaviours_.within(place).reads;
  }

  /// False if an operand has an effect, which a load must not pass.
  bool take_out_of_operands(ir::Expression& node, ir::Location where, ir::Block& into) {
    const auto is_pure = [&](const ir::Expression& part) { return behaviours_.is_pure(part); };
    if (!std::ranges::all_of(node.operands, is_pure)) return false;
    for (std::size_t i = 0; i < certain_operands(node); ++i) take_out(node[i], where, into);
    return true;
  }

  void take_out(ir::Expression& pure, ir::Location where, ir::Block& into) {
    for (std::size_t i = 0; i < certain_operands(pure); ++i) take_out(pure[i], where, into);
    if (!open_up(pure, where, into) && is_memory_access(pure) && pure.type->is_number())
      name(pure, where, into);
  }

  /// Puts a call in line, or loads a struct member by member. Gives whether it has.
  bool open_up(ir::Expression& value, ir::Location where, ir::Block& into) {
    if (value.is<ir::Load>() && is_memory_access(value) && has_parts(value[0])) {
      ir::Expression parts = ir::node(ir::Aggregate{}, value.type);
      for (std::uint32_t field = 0; field < value.type->record->fields.size(); ++field)
        take_out(parts.operands.emplace_back(ir::load(ir::member(value[0], field))), where, into);
      value = std::move(parts);
      return true;
    }
    if (!value.is<ir::Call>() || inlined_nodes_ > most_nodes_from_calls) return false;
    std::optional<ir::Block> steps = inline_call(program_, function_, value);
    if (!steps) return false;
    inlined_nodes_ += node_count(*steps);
    add({std::move(*steps)}, into);
    return true;
  }

  void name(ir::Expression& value, ir::Location where, ir::Block& into) {
    ir::Variable* named = program_.add_variable("value", value.type);
    into.push_back(ir::declare(named, std::exchange(value, ir::value_of(named)), where));
  }

  ir::Program& program_;
  ir::Function& function_;
  Behaviours& behaviours_;
  std::size_t inlined_nodes_ = 0;
};

}  // namespace

void straighten(ir::Program& program, ir::Function& function, Behaviours& behaviours) {
  Straightener{program, function, behaviours}.straighten(function.body);
}

ir::Expression* loaded_place(ir::Statement& statement) {
  auto* declared = statement.as<ir::Declare>();
  if (declared == nullptr || !declared->value) return nullptr;
  ir::Expression& value = *declared->value;
  return value.is<ir::Load>() && is_memory_access(value) ? &value[0] : nullptr;
}

ir::Expression* stored_place(ir::Statement& statement) {
  auto* evaluation = statement.as<ir::Evaluate>();
  if (evaluation == nullptr) return nullptr;
  ir::Expression& store = evaluation->value;
  const bool is_plain =
      store.is<ir::Assign>() && is_memory_access(store) && ir::is_trivial(store[1]);
  return is_plain ? &store[0] : nullptr;
}

}  // namespace koine::compiler
