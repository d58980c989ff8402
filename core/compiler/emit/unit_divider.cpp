#include "compiler/emit/unit_divider.hpp"

#include <algorithm>
#include <numeric>

#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

/// In bytes of text.
constexpr std::size_t longest_repeated_table = 16 << 10;

/// The variable of which a place is an element or a member, at any depth.
const ir::Variable* indexed_variable(const ir::Expression& place) {
  const ir::Expression* object = &ir::whole_object(place);
  while (object->is<ir::Index>() && (*object)[0].is<ir::Decay>()) {
    object = &ir::whole_object((*object)[0][0]);
  }
  const auto* reference = object->as<ir::Reference>();
  return reference != nullptr ? reference->variable : nullptr;
}

void drop_repeats(std::vector<std::uint32_t>& numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
}

/// Sets of pieces that must be built together.
class Groups {
 public:
  explicit Groups(std::size_t count) : leaders_(count) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  std::uint32_t leader_of(std::uint32_t piece) {
    while (leaders_[piece] != piece) piece = leaders_[piece] = leaders_[leaders_[piece]];
    return piece;
  }
  void join(std::uint32_t piece, std::uint32_t other) {
    leaders_[leader_of(piece)] = leader_of(other);
  }

 private:
  std::vector<std::uint32_t> leaders_;
};

}  // namespace

void UnitDivider::note_uses(ir::Expression& root, module::Piece& user) {
  const auto count_escapes = [&](const ir::Variable* variable, int change) {
    const auto table = tables_.find(variable);
    if (table != tables_.end() && variable->origin == ir::Origin::user)
      escapes_[table->second] += change;
  };
  ir::for_each_expression(root, [&](const ir::Expression& node) {
    if (const auto* call = node.as<ir::Call>()) {
      user.uses.push_back(functions_.at(call->callee));
    } else if (node.is<ir::Load>()) {
      count_escapes(indexed_variable(node[0]), -1);
    } else if (const auto* name = node.as<ir::Reference>(); name && name->variable->is_static) {
      if (const auto table = tables_.find(name->variable); table != tables_.end())
        user.uses.push_back(table->second);
      count_escapes(name->variable, 1);
    }
  });
}

void UnitDivider::add(module::Piece piece, ir::Variable& table) {
  if (table.initializer) note_uses(*table.initializer, piece);
  drop_repeats(piece.uses);
  tables_[&table] = static_cast<std::uint32_t>(pieces_.size());
  add(std::move(piece));
}

void UnitDivider::add(module::Piece piece, ir::Function& function) {
  ir::for_each_root(function.body, [&](ir::Expression& root) { note_uses(root, piece); });
  drop_repeats(piece.uses);
  functions_[&function] = static_cast<std::uint32_t>(pieces_.size());
  if (function.role == ir::Function::Role::entry_point) entry_points_.push_back(&function);
  add(std::move(piece));
}

UnitDivider::Division UnitDivider::divide() && {
  Groups groups{pieces_.size()};
  std::vector<bool> is_bound(pieces_.size());
  for (const auto& [table, count] : escapes_)
    is_bound[table] = count > 0 || pieces_[table].text.size() > longest_repeated_table;
  for (std::uint32_t piece = 0; piece < pieces_.size(); ++piece) {
    for (const std::uint32_t used : pieces_[piece].uses) {
      if (!is_bound[used]) continue;
      is_bound[piece] = true;
      groups.join(piece, used);
    }
  }

  Division division{std::move(pieces_)};
  std::map<std::uint32_t, std::uint32_t> units_of_leaders;
  for (const ir::Function* entry_point : entry_points_) {
    const std::uint32_t piece = functions_.at(entry_point);
    const auto [found, is_new] =
        units_of_leaders.try_emplace(groups.leader_of(piece), division.units.size());
    if (is_new) division.units.emplace_back();
    division.units[found->second].push_back(piece);
    division.unit_of[entry_point] = found->second;
  }
  return division;
}

}  // namespace koine::compiler
