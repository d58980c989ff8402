#include "compiler/lower/move_constants_to_global.hpp"

#include <algorithm>

#include "compiler/ir/move_pointers.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/lay_out_tables.hpp"

namespace koine::compiler {
namespace {

bool is_constant_pointer(const ir::Variable* variable) {
  return variable->type->is_pointer() && variable->type->pointee.space == ir::Space::constant;
}

bool has_constant_argument(const ir::Function* kernel) {
  return std::ranges::any_of(kernel->parameters, is_constant_pointer);
}

void move_escaping_tables(ir::Expression& expression, bool is_indexed = false) {
  if (expression.is<ir::AddressOf>() || (expression.is<ir::Decay>() && !is_indexed)) {
    ir::Variable* table = ir::enclosing_variable(expression[0]);
    if (table != nullptr && table->qualifiers.space == ir::Space::constant) {
      table->qualifiers.space = ir::Space::global;
    }
  }
  // `&table[i]` is caught above, so an index's own base is only indexed.
  for (ir::Expression& operand : expression.operands)
    move_escaping_tables(operand, expression.is<ir::Index>());
}

/// NVRTC takes for a constant no cast between an address and a number, nor one of a computed
/// address to another type.
bool is_awkward_cast(const ir::Expression& node) {
  if (!node.is<ir::Convert>()) return false;
  if (node.type->is_pointer() != node[0].type->is_pointer()) return true;
  return node.type->is_pointer() && node.type->element != node[0].type->element &&
         !node[0].is<ir::AddressOf>() && !node[0].is<ir::Decay>();
}

bool holds_an_address(const ir::Variable* table) {
  return ir::any_node(*table->initializer, [](const ir::Expression& node) {
    return node.is<ir::Reference>() || is_awkward_cast(node);
  });
}

bool is_table_of_addresses(const ir::Variable* table) {
  return table->qualifiers.space == ir::Space::constant && holds_an_address(table);
}

/// One of them holds an address that a vendor's compiler cannot be given: of a variable that is not
/// defined before it, of a `global` one, cast, or beside what Koine must lay out.
bool has_table_to_fill_in(const std::vector<ir::Variable*>& statics) {
  std::set<const ir::Variable*> defined;
  for (const ir::Variable* table : statics) {
    if (table->qualifiers.space != ir::Space::constant) continue;
    const auto is_unknown = [&](const ir::Expression& node) {
      return is_awkward_cast(node) ||
             (node.is<ir::Reference>() && !defined.contains(ir::variable_of(node)));
    };
    if (ir::any_node(*table->initializer, is_unknown) ||
        (holds_an_address(table) && is_awkward_table(*table))) {
      return true;
    }
    defined.insert(table);
  }
  return false;
}

/// The largest tables, without which the rest fit beside the driver's own constants.
std::vector<ir::Variable*> overflowing_tables(std::vector<ir::Variable*> statics) {
  std::uint64_t room = 56 << 10;
  std::ranges::stable_sort(statics, {},
                           [](const ir::Variable* table) { return table->type->size(); });
  std::erase_if(statics, [&](const ir::Variable* table) {
    if (table->qualifiers.space != ir::Space::constant) return true;
    const bool fits = table->type->size() <= room;
    if (fits) room -= table->type->size();
    return fits;
  });
  return statics;
}

}  // namespace

void move_constants_to_global(ir::Program& program, const Target& target) {
  const std::vector<ir::Function*> functions = ir::reachable(program);
  const std::vector<ir::Variable*> statics = ir::static_variables(functions);
  std::vector<ir::Variable*> overflowing;
  if (target.has_constant_bank) overflowing = overflowing_tables(statics);
  const bool strains_bank =
      !overflowing.empty() ||
      (target.has_constant_bank &&
       (std::ranges::any_of(program.kernels, has_constant_argument) ||
        std::ranges::any_of(program.vendor_code, &ir::VendorCode::reads_constants) ||
        std::ranges::any_of(statics, is_table_of_addresses)));
  if (!strains_bank && !has_table_to_fill_in(statics)) return;

  for (ir::Variable* table : overflowing) table->qualifiers.space = ir::Space::global;
  for (ir::Variable* variable : statics) {
    move_escaping_tables(*variable->initializer);
    if (holds_an_address(variable)) variable->qualifiers.space = ir::Space::global;
  }
  for (ir::Function* function : functions) {
    ir::for_each_root(function->body, [](ir::Expression& root) { move_escaping_tables(root); });
    // Nothing could write what the kernel's `constant` pointer saw.
    for (ir::Variable* parameter : function->parameters)
      parameter->is_restrict |= parameter->declared_as && is_constant_pointer(parameter);
  }
  ir::move_pointers(program, functions, ir::Space::constant, ir::Space::global);
}

}  // namespace koine::compiler
