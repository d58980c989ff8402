#include "compiler/analysis/behaviour.hpp"

#include <algorithm>

#include "compiler/analysis/builtin_facts.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

constexpr Behaviour unknown_behaviour{
    .reads = true, .writes = true, .communicates = true, .rounds_freely = true};

Behaviour behaviour_of_builtin(const ir::Expression& call, const BuiltinFacts& facts) {
  using Reach = BuiltinFacts::Reach;
  using State = BuiltinFacts::State;
  bool takes_pointer = false;
  bool takes_output = false;
  bool takes_volatile = false;
  for (const ir::Expression& operand : call.operands) {
    if (!operand.type->is_pointer()) continue;
    takes_pointer = true;
    takes_output |= !operand.type->pointee.is_const;
    takes_volatile |= operand.type->pointee.is_volatile;
  }
  const bool only_computes = facts.reach == Reach::nothing && facts.state == State::untouched;
  // The table lacks most of the library's inner functions.
  if (only_computes && (takes_pointer || call.type->is_void())) return unknown_behaviour;
  const bool involves_others =
      facts.party != BuiltinFacts::Party::item || facts.ordering != BuiltinFacts::Ordering::none;
  const bool is_maths = call.type->is_floating() && !facts.is_exact && !involves_others &&
                        !facts.is_atomic && facts.reach <= Reach::elements && !facts.uses_image;
  // An sRGB image takes a power of it.
  const bool encodes_colour =
      facts.uses_image && call.type->is_void() && call.operands.back().type->is_floating();
  return {
      .reads = !only_computes,
      .writes = takes_output || facts.is_atomic || facts.state == State::written,
      .is_atomic = facts.is_atomic,
      .communicates = involves_others || (takes_volatile && !facts.is_atomic) ||
                      (facts.state != State::untouched && !facts.uses_image),
      .rounds_freely = is_maths || encodes_colour,
  };
}

bool divides_floats(const ir::Expression& node) {
  if (const auto* binary = node.as<ir::Binary>())
    return binary->op == ir::BinaryOp::divide && node.type->is(Scalar::f32);
  const auto* update = node.as<ir::Update>();
  return update != nullptr && update->op == ir::BinaryOp::divide &&
         update->computed_in->is(Scalar::f32);
}

}  // namespace

Behaviour& Behaviour::operator|=(const Behaviour& other) {
  reads |= other.reads;
  writes |= other.writes;
  is_atomic |= other.is_atomic;
  communicates |= other.communicates;
  rounds_freely |= other.rounds_freely;
  return *this;
}

Behaviour Behaviours::of(const ir::Expression& node) {
  if (const std::string* name = builtin_called_by(node))
    return behaviour_of_builtin(node, facts_of(*name));
  if (const auto* call = node.as<ir::Call>()) return of_function(*call->callee);
  if (node.is<ir::Intrinsic>()) return unknown_behaviour;
  return {.reads = is_memory_access(node) && !node.is<ir::Assign>(),
          .writes = is_memory_access(node) && !node.is<ir::Load>(),
          .communicates = ir::is_access(node) && ir::qualifiers_of(node[0]).is_volatile,
          .rounds_freely = divides_floats(node)};
}

Behaviour Behaviours::of_function(ir::Function& function) {
  if (const auto known = functions_.find(&function); known != functions_.end())
    return known->second;
  Behaviour all = function.verbatim_body.empty() ? within(function.body) : unknown_behaviour;
  all.communicates |= all.is_atomic;  // It may use the result.
  return functions_[&function] = all;
}

Behaviour Behaviours::within(const ir::Expression& root) {
  Behaviour all = of(root);
  for (const ir::Expression& operand : root.operands) all |= within(operand);
  return all;
}

Behaviour Behaviours::within(ir::Statement& statement) {
  Behaviour all;
  ir::for_each_expression(statement, [&](ir::Expression& node) { all |= of(node); });
  return all;
}

Behaviour Behaviours::within(ir::Block& block) {
  Behaviour all;
  for (ir::Statement& statement : block) all |= within(statement);
  return all;
}

bool Behaviours::is_pure(const ir::Expression& root) {
  return !ir::any_node(root, [&](const ir::Expression& node) {
    return node.is<ir::Assign>() || node.is<ir::Update>() || node.is<ir::Temporary>() ||
           of(node).has_effect();
  });
}

const std::string* builtin_called_by(const ir::Expression& node) {
  if (const auto* call = node.as<ir::Call>()) return call->builtin;
  if (const auto* intrinsic = node.as<ir::Intrinsic>()) return intrinsic->builtin;
  const auto* builtin = node.as<ir::Builtin>();
  return builtin != nullptr ? &builtin->name : nullptr;
}

bool is_group_barrier(const ir::Expression& node) {
  const std::string* name = builtin_called_by(node);
  return name != nullptr && facts_of(*name).party == BuiltinFacts::Party::work_group &&
         facts_of(*name).ordering != BuiltinFacts::Ordering::none;
}

bool is_memory_access(const ir::Expression& node) {
  return ir::is_access(node) && ir::enclosing_variable(node[0]) == nullptr;
}

bool may_have_name(ir::Space space) {
  return space == ir::Space::private_ || space == ir::Space::generic;
}

ir::Expression* discarded_value(ir::Statement& statement) {
  auto* evaluation = statement.as<ir::Evaluate>();
  if (evaluation == nullptr) return nullptr;
  ir::Expression* value = &evaluation->value;
  while (value->is<ir::Convert>()) value = &(*value)[0];
  return value;
}

}  // namespace koine::compiler
