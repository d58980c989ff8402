#include <algorithm>

#include "compiler/analysis/builtin_facts.hpp"
#include "compiler/analysis/divergence.hpp"
#include "compiler/check/portability.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

using NodeTest = std::function<bool(const ir::Expression&)>;

bool is_named(const ir::Expression& node, std::string_view prefix) {
  return node.is<ir::Builtin>() && node.as<ir::Builtin>()->name.starts_with(prefix);
}

bool asks_for_size(const ir::Expression& node) {
  return is_named(node, "get_sub_group_size") || is_named(node, "get_max_sub_group_size") ||
         facts_of(node).needs_full_warp;
}

/// What a kernel and its functions give to each variable and parameter, anywhere.
class Givings {
 public:
  explicit Givings(const std::vector<ir::Function*>& functions) {
    for (ir::Function* function : functions) {
      ir::for_each_statement(function->body, [&](ir::Statement& statement) {
        if (const auto* declared = statement.as<ir::Declare>(); declared && declared->value)
          given_.emplace(declared->variable, &*declared->value);
      });
      ir::for_each_expression(function->body, [&](ir::Expression& node) {
        if (node.is<ir::Assign>() && ir::variable_of(node[0]) != nullptr)
          given_.emplace(ir::variable_of(node[0]), &node[1]);
        for (std::size_t i = 0; node.is<ir::Call>() && i < node.operands.size(); ++i)
          given_.emplace(node.as<ir::Call>()->callee->parameters[i], &node[i]);
      });
    }
  }

  /// The test holds for a part of the value, or of what its variables are given.
  bool is_made_with(const ir::Expression& value, const NodeTest& test) const {
    std::set<const ir::Variable*> seen;
    return search(value, test, seen);
  }

 private:
  bool search(const ir::Expression& value, const NodeTest& test,
              std::set<const ir::Variable*>& seen) const {
    return ir::any_node(value, [&](const ir::Expression& node) {
      if (!node.is<ir::Reference>()) return test(node);
      const ir::Variable* variable = ir::variable_of(node);
      if (variable->initializer) return ir::any_node(*variable->initializer, test);
      const auto [first, last] = given_.equal_range(variable);
      return seen.insert(variable).second && std::any_of(first, last, [&](const auto& giving) {
               return search(*giving.second, test, seen);
             });
    });
  }

  std::multimap<const ir::Variable*, const ir::Expression*> given_;
};

/// As `id % 32`, `id / 32`, `id & 31` or `id >> 5`, or the same for 64.
bool splits_id_into_warps(const ir::Expression& node, const Givings& givings) {
  const auto* binary = node.as<ir::Binary>();
  const auto* number = binary != nullptr ? node[1].as<ir::Integer>() : nullptr;
  if (number == nullptr) return false;
  std::uint64_t lanes = 0;
  if (binary->op == ir::BinaryOp::divide || binary->op == ir::BinaryOp::remainder)
    lanes = number->bits;
  if (binary->op == ir::BinaryOp::bit_and) lanes = number->bits + 1;
  if (binary->op == ir::BinaryOp::shift_right) lanes = std::uint64_t{1} << number->bits % 64;
  return (lanes == 32 || lanes == 64) &&
         givings.is_made_with(node[0], [](const ir::Expression& part) {
           return facts_of(part).result == BuiltinFacts::Result::local_id ||
                  is_named(part, "get_global_id");
         });
}

/// Lane 0 is always there, and so is the lane before any other.
bool names_fixed_lane(const ir::Expression& node, const Givings& givings) {
  if (!facts_of(node).takes_lanes) return false;
  const ir::Expression& lane = node.operands.back();
  if (is_named(node, "sub_group_shuffle_up") && lane.is<ir::Integer>())
    return lane.as<ir::Integer>()->bits > 1;
  const auto is_found = [](const ir::Expression& part) {
    return is_named(part, "sub_group_ballot_find");
  };
  return !givings.is_made_with(lane, is_found) &&
         givings.is_made_with(lane, [](const ir::Expression& part) {
           return part.is<ir::Integer>() && part.as<ir::Integer>()->bits != 0;
         });
}

/// Null if the kernel asks what the size is, or nothing in it counts on one.
const ir::Expression* assumption_of(ir::Function& kernel) {
  const std::vector<ir::Function*> functions = ir::reachable_from({&kernel});
  const Givings givings{functions};
  bool asks = false;
  bool exchanges = false;
  bool asks_for_lane = false;
  const ir::Expression* fixed_lane = nullptr;
  const ir::Expression* own_lane = nullptr;
  for (ir::Function* function : functions) {
    ir::for_each_expression(function->body, [&](ir::Expression& node) {
      asks |= asks_for_size(node);
      exchanges |= facts_of(node).exchanges;
      asks_for_lane |= is_named(node, "get_sub_group_") || is_named(node, "sub_group_elect");
      if (fixed_lane == nullptr && names_fixed_lane(node, givings)) fixed_lane = &node;
      if (own_lane == nullptr && splits_id_into_warps(node, givings)) own_lane = &node;
    });
  }
  if (asks || !exchanges) return nullptr;
  return fixed_lane != nullptr || asks_for_lane ? fixed_lane : own_lane;
}

}  // namespace

void warn_of_sub_group_sizes(ir::Program& program) {
  for (ir::Function* kernel : program.kernels) {
    if (!kernel->synchronizes) continue;
    if (!kernel->required_sub_group_size) {
      const ir::Expression* assumption = assumption_of(*kernel);
      if (assumption == nullptr) continue;
      program.source_map->warn(
          assumption->where,
          formatted(
              "this assumes a size of sub-group, which is 1 on a CPU, 32 on NVIDIA's GPUs and 32 "
              "or 64 on AMD's: give '{}' __attribute__((intel_reqd_sub_group_size(32))), or use "
              "get_sub_group_size() [-Wportability]",
              kernel->name));
    } else if (const auto* call =
                   divergent_exchange(*kernel, Rigour::certain_if_sub_groups_are_full)) {
      program.source_map->warn(
          call->where,
          formatted("only some work-items of a group may reach this '{}', so '{}' is refused on "
                    "devices whose own sub-groups do not have {} lanes [-Wportability]",
                    call->as<ir::Builtin>()->name, kernel->name, *kernel->required_sub_group_size));
    }
  }
}

}  // namespace koine::compiler
