#include "compiler/analysis/space_inference.hpp"

#include <utility>

#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {

PointsTo join(PointsTo a, PointsTo b) {
  if (!a || !b) return a ? a : b;
  return a == b ? a : ir::Space::generic;
}

SpaceInference::SpaceInference(ir::Function& function, const std::vector<PointsTo>& arguments,
                               CallResult call_result)
    : call_result_{std::move(call_result)} {
  find_variables(function);
  auto argument = arguments.begin();
  for (ir::Variable* parameter : function.parameters) {
    if (!parameter->type->is_generic_pointer()) continue;
    if (variables_.contains(parameter)) variables_[parameter] = *argument;
    ++argument;
  }

  std::vector<std::pair<PointsTo*, const ir::Expression*>> flows;
  const auto flow_into = [&](ir::Variable* variable, const ir::Expression& value) {
    if (variables_.contains(variable)) flows.emplace_back(&variables_[variable], &value);
  };
  ir::for_each_statement(function.body, [&](ir::Statement& statement) {
    if (const auto* declared = statement.as<ir::Declare>(); declared && declared->value) {
      flow_into(declared->variable, *declared->value);
    } else if (statement.is<ir::Return>() && function.result->is_generic_pointer()) {
      flows.emplace_back(&result_, &*statement.as<ir::Return>()->value);
    }
  });
  ir::for_each_expression(function.body, [&](ir::Expression& expression) {
    if (expression.is<ir::Assign>()) flow_into(ir::variable_of(expression[0]), expression[1]);
  });

  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (const auto& [destination, value] : flows) {
      const PointsTo joined = join(*destination, of(*value));
      has_changed |= std::exchange(*destination, joined) != joined;
    }
  }
}

void SpaceInference::find_variables(ir::Function& function) {
  ir::for_each_variable(function, [&](ir::Variable* variable) {
    if (variable->type->is_generic_pointer()) variables_[variable] = std::nullopt;
  });
  ir::for_each_expression(function.body, [&](ir::Expression& expression) {
    if (expression.is<ir::AddressOf>()) variables_.erase(ir::variable_of(expression[0]));
  });
}

PointsTo SpaceInference::stored_in(const ir::Expression& place) const {
  const auto found = variables_.find(ir::variable_of(place));
  return found != variables_.end() ? found->second : ir::Space::generic;
}

PointsTo SpaceInference::of(const ir::Expression& pointer) const {
  if (!pointer.type->is_pointer()) return ir::Space::generic;
  if (!pointer.type->is_generic_pointer()) return pointer.type->pointee.space;
  if (pointer.is<ir::Zero>()) return std::nullopt;
  if (pointer.is<ir::Load>() || pointer.is<ir::Assign>() || pointer.is<ir::Update>()) {
    return stored_in(pointer[0]);
  }
  if (pointer.is<ir::Convert>() || pointer.is<ir::Binary>()) return of(pointer[0]);
  if (pointer.is<ir::AddressOf>() || pointer.is<ir::Decay>())
    return of(ir::whole_object(pointer[0])[0]);
  if (pointer.is<ir::Conditional>()) return join(of(pointer[1]), of(pointer[2]));
  if (pointer.is<ir::Sequence>()) return of(pointer.operands.back());
  if (const auto* call = pointer.as<ir::Call>())
    return call_result_(*call->callee, of_arguments(pointer));
  return ir::Space::generic;
}

std::vector<PointsTo> SpaceInference::of_arguments(const ir::Expression& call) const {
  std::vector<PointsTo> arguments;
  const ir::Function& callee = *call.as<ir::Call>()->callee;
  for (std::size_t i = 0; i < call.operands.size(); ++i) {
    if (callee.parameters[i]->type->is_generic_pointer()) arguments.push_back(of(call[i]));
  }
  return arguments;
}

}  // namespace koine::compiler
