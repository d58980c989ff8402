// Looks for the form that warp-synchronous code has: a write of `tile[id]`, then a read of
// `tile[id + step]` for a short or a halving step.

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/analysis/builtin_facts.hpp"
#include "compiler/check/portability.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

constexpr std::uint64_t widest_warp = 64;

const ir::Expression& without_casts(const ir::Expression& value) {
  const ir::Expression* bare = &value;
  while (bare->is<ir::Convert>() || bare->is<ir::Decay>()) bare = &(*bare)[0];
  return *bare;
}

const ir::Variable* plain_variable(const ir::Expression& value) {
  return ir::variable_of(without_casts(value));
}

bool asks_local_id(const ir::Expression& node) {
  return facts_of(node).result == BuiltinFacts::Result::local_id;
}

bool names_local_id(const ir::Expression& value, const std::set<const ir::Variable*>& ids) {
  return ir::any_node(value, [&](const ir::Expression& node) {
    return asks_local_id(node) || (node.is<ir::Reference>() && ids.contains(ir::variable_of(node)));
  });
}

class LockStepSearch {
 public:
  LockStepSearch(ir::Function& function, const std::set<const ir::Variable*>& ids) : ids_{ids} {
    ir::for_each_expression(function.body, [&](ir::Expression& node) {
      const auto* update = node.as<ir::Update>();
      const auto* binary =
          node.is<ir::Assign>() ? without_casts(node[1]).as<ir::Binary>() : nullptr;
      if (update == nullptr && binary == nullptr) return;
      const ir::BinaryOp op = update != nullptr ? update->op : binary->op;
      if (ir::is_shift(op) || op == ir::BinaryOp::multiply || op == ir::BinaryOp::divide)
        scaled_.insert(ir::variable_of(node[0]));
    });
    follow(function.body);
  }

  /// The first such read, if there is one.
  const ir::Expression* found = nullptr;

 private:
  /// A variable that holds an id, or null for the built-in itself.
  using Id = const ir::Variable*;
  /// The array and the id of a write since the last barrier.
  using Slot = std::pair<const ir::Variable*, Id>;

  std::optional<Id> id_in(const ir::Expression& value) const {
    if (asks_local_id(without_casts(value))) return nullptr;
    const ir::Variable* variable = plain_variable(value);
    return ids_.contains(variable) ? std::optional{variable} : std::nullopt;
  }

  void follow(ir::Block& block) {
    for (ir::Statement& statement : block) {
      const auto outer_bounds = id_bounds_;
      auto* branch = statement.as<ir::If>();
      if (branch != nullptr && branch->otherwise.empty()) note_bound(branch->condition);
      const auto earlier_writers = writers_;
      decltype(writers_) writers_in_then;
      // The second round of a loop sees what the first has written.
      const bool repeats = statement.is<ir::Loop>() && repeated_.insert(&statement).second;
      for (int round = 0; round < (repeats ? 2 : 1); ++round) {
        ir::for_each_child(
            statement,
            [&](ir::Expression& root) {
              ir::for_each_expression(root, [&](ir::Expression& node) { follow(node); });
            },
            [&](ir::Block& inner) {
              if (branch != nullptr && &inner == &branch->otherwise && !inner.empty())
                writers_in_then = std::exchange(writers_, earlier_writers);
              follow(inner);
            });
      }
      writers_.merge(writers_in_then);
      id_bounds_ = outer_bounds;
    }
  }

  void note_bound(const ir::Expression& condition) {
    const auto* test = condition.as<ir::Binary>();
    if (test == nullptr || test->op != ir::BinaryOp::less) return;
    const auto* bound = condition[1].as<ir::Integer>();
    if (const auto id = id_in(condition[0]); id && bound != nullptr) id_bounds_[*id] = bound->bits;
  }

  void follow(const ir::Expression& node) {
    if (joins_others(node)) {
      writers_.clear();
      own_steps_.clear();
    }
    const bool writes = node.is<ir::Assign>() || node.is<ir::Update>();
    if (!writes && !node.is<ir::Load>()) return;
    const ir::Expression& place = ir::whole_object(node[0]);
    const ir::Space space = ir::qualifiers_of(place).space;
    if (!place.is<ir::Index>() || (space != ir::Space::local && space != ir::Space::generic))
      return;
    const ir::Variable* array = plain_variable(place[0]);
    if (array == nullptr) return;
    if (const auto id = id_in(place[1]); writes && id) {
      std::uint64_t& writers = writers_[{array, *id}];
      writers = std::max(writers, id_bounds_.contains(*id) ? id_bounds_.at(*id) : UINT64_MAX);
    }
    const ir::Expression& position = without_casts(place[1]);
    const auto* sum = position.as<ir::Binary>();
    using enum ir::BinaryOp;
    if (sum == nullptr || (sum->op != add && sum->op != subtract && sum->op != bit_xor)) return;
    const std::optional<Id> id = id_in(position[0]);
    if (!id) return;
    const Slot slot{array, *id};
    const auto* step = position[1].as<ir::Integer>();
    if (step != nullptr && writes) own_steps_.insert({slot, sum->op, step->bits});
    if (step != nullptr && own_steps_.contains({slot, sum->op, step->bits})) return;
    if (!writes && found == nullptr && reaches_neighbour(slot, position[1])) found = &place;
  }

  bool reaches_neighbour(const Slot& slot, const ir::Expression& step) const {
    const auto written = writers_.find(slot);
    if (written == writers_.end()) return false;
    if (const auto* literal = step.as<ir::Integer>())
      return literal->bits != 0 && literal->bits < std::min(written->second, widest_warp);
    return plain_variable(step) != nullptr && scaled_.contains(plain_variable(step));
  }

  const std::set<const ir::Variable*>& ids_;
  std::set<const ir::Variable*> scaled_;
  std::set<const ir::Statement*> repeated_;
  std::map<Id, std::uint64_t> id_bounds_;  ///< From the branches around.
  std::map<Slot, std::uint64_t> writers_;  ///< The ids below this have written.
  /// The places `id + step` that the work-item has written itself.
  std::set<std::tuple<Slot, ir::BinaryOp, std::uint64_t>> own_steps_;
};

/// Adds the variables that are set from a local id, and the parameters that are given one.
void find_ids(ir::Function& function, std::set<const ir::Variable*>& ids) {
  ir::for_each_statement(function.body, [&](ir::Statement& statement) {
    const auto* declared = statement.as<ir::Declare>();
    if (declared != nullptr && declared->value && names_local_id(*declared->value, ids))
      ids.insert(declared->variable);
  });
  ir::for_each_expression(function.body, [&](ir::Expression& node) {
    if (node.is<ir::Assign>() && node[0].is<ir::Reference>() && names_local_id(node[1], ids))
      ids.insert(ir::variable_of(node[0]));
    const auto* call = node.as<ir::Call>();
    for (std::size_t i = 0; call != nullptr && i < node.operands.size(); ++i) {
      if (names_local_id(node[i], ids)) ids.insert(call->callee->parameters[i]);
    }
  });
}

}  // namespace

void warn_of_lock_step(ir::Program& program) {
  const std::vector<ir::Function*> functions = ir::reachable(program);
  std::set<const ir::Variable*> ids;
  std::for_each(functions.rbegin(), functions.rend(),
                [&](ir::Function* caller) { find_ids(*caller, ids); });
  for (ir::Function* function : functions) {
    const ir::Expression* read = LockStepSearch{*function, ids}.found;
    if (read == nullptr) continue;
    program.source_map->warn(
        read->where,
        formatted(
            "this reads what another work-item has written to '{}' with no barrier in between, "
            "which assumes that a warp runs in lock-step: add a barrier, or use the sub-group "
            "functions [-Wportability]",
            plain_variable((*read)[0])->name));
  }
}

}  // namespace koine::compiler
