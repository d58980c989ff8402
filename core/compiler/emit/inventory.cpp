#include "compiler/emit/inventory.hpp"

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

/// Leaves out members and qualified names, which nothing of ours can hide.
void collect_names(std::string_view text, std::set<std::string>& names) {
  const auto is_in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  for (auto start = text.begin();
       (start = std::find_if(start, text.end(), is_in_name)) != text.end();) {
    const auto end = std::find_if_not(start, text.end(), is_in_name);
    const std::string_view before{text.begin(), start};
    if (!before.ends_with('.') && !before.ends_with("::")) names.emplace(start, end);
    start = end;
  }
}

class Stocktaking {
 public:
  explicit Stocktaking(Inventory& inventory) : inventory_{inventory} {}

  void add(ir::Function& function) {
    add(function.result);
    if (function.origin == ir::Origin::user) inventory_.user_names.insert(function.name);
    collect_names(function.verbatim_body, inventory_.names_in_bodies);
    ir::for_each_variable(function, [&](const ir::Variable* variable) { add(*variable); });
    ir::for_each_root(function.body, [&](ir::Expression& root) { add(root); });
  }

  void add(const ir::Variable& variable) {
    add(variable.type);
    if (variable.origin == ir::Origin::user) inventory_.user_names.insert(variable.name);
    if (variable.initializer) add(*variable.initializer);
  }

  /// What is only pointed to waits, because a record may point to one that contains it.
  void finish() {
    while (!pointees_.empty()) {
      const ir::Type* type = pointees_.back();
      pointees_.pop_back();
      add(type);
    }
  }

 private:
  void add(const ir::Expression& expression) {
    add(expression.type);
    if (const auto* intrinsic = expression.as<ir::Intrinsic>()) {
      collect_names(intrinsic->spelling, inventory_.names_in_expressions);
    }
    for (const ir::Expression& operand : expression.operands) add(operand);
  }

  void add(const ir::Type* type) {
    if (type->is_scalar() || !seen_.insert(type).second) return;
    if (type->is_vector()) inventory_.vectors.push_back(type);
    if (type->is_pointer()) pointees_.push_back(type->element);
    if (type->is_array()) add(type->element);
    if (type->is_record()) {
      for (const ir::Field& field : type->record->fields) add(field.type);
      inventory_.records.push_back(type->record);
    }
  }

  Inventory& inventory_;
  std::unordered_set<const ir::Type*> seen_;
  std::vector<const ir::Type*> pointees_;
};

int section_of(const ir::Function* function) {
  if (function->role == ir::Function::Role::entry_point) return 2;
  return function->origin == ir::Origin::user ? 1 : 0;
}

}  // namespace

Inventory::Inventory(const ir::Program& program)
    : functions{ir::reachable(program)}, statics{ir::static_variables(functions)} {
  std::ranges::stable_sort(functions, {}, section_of);
  Stocktaking stocktaking{*this};
  for (const ir::Variable* variable : statics) stocktaking.add(*variable);
  for (ir::Function* function : functions) stocktaking.add(*function);
  stocktaking.finish();
}

}  // namespace koine::compiler
