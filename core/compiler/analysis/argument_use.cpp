#include "compiler/analysis/argument_use.hpp"

#include <utility>

#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

using Positions = std::set<std::uint32_t>;

/// After it, a pointer may have come from anywhere.
bool loses_track(const ir::Expression& node) {
  if (node.operands.empty()) return false;
  const bool gives = node.type->holds_pointers();
  const bool takes = node[0].type->holds_pointers();
  if (node.is<ir::Convert>()) {
    return gives != takes && !ir::is_literal(node[0]) && !node.type->is_void() &&
           !node.type->is(Scalar::boolean);
  }
  if (node.is<ir::Reinterpret>()) return gives || takes;
  if (node.is<ir::AddressOf>() || node.is<ir::Decay>()) return takes;
  if (node.is<ir::Member>()) return takes && node[0].type->record->is_union;
  if (!ir::is_access(node) || !gives) return false;
  const ir::Variable* variable = ir::enclosing_variable(node[0]);
  return variable == nullptr || variable->is_static;
}

/// Follows each pointer back to the kernel's parameters that it may be based on.
class PointerOrigins {
 public:
  PointerOrigins(ir::Function& kernel, Behaviours& behaviours) : behaviours_{behaviours} {
    for (std::uint32_t position = 0; position < kernel.parameters.size(); ++position) {
      const ir::Variable* parameter = kernel.parameters[position];
      if (parameter->ambient || !parameter->type->holds_pointers()) continue;
      origins_[parameter] = {position};
      const bool is_image =
          parameter->declared_as && parameter->declared_as->kind == Parameter::Kind::image;
      is_lost |= !parameter->type->is_pointer() && !is_image;
    }
    while (std::exchange(has_grown_, false) && !is_lost) {
      visited_.clear();
      visit(kernel);
    }
  }

  Positions written;
  bool is_lost = false;

 private:
  void visit(ir::Function& function) {
    if (!visited_.insert(&function).second) return;
    ir::for_each_statement(function.body, [&](ir::Statement& statement) {
      if (const auto* declared = statement.as<ir::Declare>(); declared && declared->value)
        flow(*declared->value, declared->variable);
    });
    ir::for_each_expression(function.body, [&](ir::Expression& node) { visit(node); });
  }

  void visit(const ir::Expression& node) {
    is_lost |= loses_track(node);
    const auto* call = node.as<ir::Call>();
    if (call != nullptr && call->builtin == nullptr && call->callee->verbatim_body.empty()) {
      for (std::size_t i = 0; i < node.operands.size(); ++i)
        flow(node[i], call->callee->parameters[i]);
      visit(*call->callee);
    } else if (behaviours_.of(node).writes) {
      for (const ir::Expression& operand : node.operands) {
        if (ir::is_place(operand) || operand.type->holds_pointers()) add(operand, written);
      }
    } else if (node.is<ir::Assign>()) {
      flow(node[1], ir::enclosing_variable(node[0]));
    }
  }

  void flow(const ir::Expression& value, const ir::Variable* into) {
    if (!value.type->holds_pointers()) return;
    Positions found;
    add(value, found);
    for (const std::uint32_t position : found) has_grown_ |= origins_[into].insert(position).second;
  }

  /// For a value, what it points into. For a place, what it lies in.
  void add(const ir::Expression& expression, Positions& into) {
    if (const auto* reference = expression.as<ir::Reference>()) {
      const Positions& known = origins_[reference->variable];
      into.insert(known.begin(), known.end());
    }
    for (const ir::Expression& operand : expression.operands) {
      if (ir::is_place(operand) || operand.type->holds_pointers()) add(operand, into);
    }
  }

  Behaviours& behaviours_;
  std::unordered_map<const ir::Variable*, Positions> origins_;
  std::set<const ir::Function*> visited_;
  bool has_grown_ = true;
};

}  // namespace

std::optional<std::set<std::uint32_t>> written_arguments(ir::Function& kernel,
                                                         Behaviours& behaviours) {
  PointerOrigins origins{kernel, behaviours};
  if (origins.is_lost) return std::nullopt;
  return std::move(origins.written);
}

}  // namespace koine::compiler
