#include "compiler/lower/work_around_pocl.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "compiler/analysis/index_analysis.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"

namespace koine::compiler {
namespace {

/// Each is compared with all the others, and a longer function gains little from vectors.
constexpr std::size_t most_compared_accesses = 1000;

struct SharedAccess {
  const ir::Expression* place = nullptr;  ///< Null for what a call does.
  const Address* address = nullptr;
  bool reads = false;
  bool writes = false;
};

bool leads_out_of_work_item(const ir::Expression& operand) {
  return operand.type->is_pointer() && operand.type->pointee.space != ir::Space::private_;
}

bool is_barrier(ir::Statement& statement) {
  const ir::Expression* effect = discarded_value(statement);
  return effect != nullptr && is_group_barrier(*effect);
}

class HazardFinder {
 public:
  HazardFinder(ir::Function& function, Behaviours& behaviours) : behaviours_{behaviours} {
    if (find_statement<ir::Label>(function.body) == nullptr)
      indices_.emplace(function, KnownValues{}, behaviours, Wrapping::ignored);
    else
      is_found = behaviours.within(function.body).writes;
    visit(function.body);
  }

  bool is_found = false;

 private:
  void visit(ir::Block& block) {
    const std::size_t outside = accesses_.size();
    for (ir::Statement& statement : block) {
      if (is_found) return;
      auto* loop = statement.as<ir::Loop>();
      // PoCL also puts barriers around a loop that has one, and between its trips.
      const bool parts_work =
          is_barrier(statement) || (loop != nullptr && std::ranges::any_of(loop->body, is_barrier));
      if (parts_work) accesses_.resize(outside);
      const std::size_t first = accesses_.size();
      ir::for_each_child(
          statement,
          [&](ir::Expression& root) {
            ir::for_each_expression(root, [&](ir::Expression& node) { visit(node); });
          },
          [&](ir::Block& inner) { visit(inner); });
      if (parts_work) accesses_.resize(outside);
      if (loop != nullptr && !is_found)
        compare_trips(std::span{accesses_}.subspan(first), variables_set_by(statement));
    }
  }

  void visit(const ir::Expression& node) {
    const Behaviour behaviour = behaviours_.of(node);
    SharedAccess access{.reads = behaviour.reads, .writes = behaviour.writes};
    if (is_memory_access(node) && ir::qualifiers_of(node[0]).space != ir::Space::private_) {
      access.place = &node[0];
      access.address = indices_->address_of(*access.place);
    } else if ((!node.is<ir::Call>() && builtin_called_by(node) == nullptr) ||
               std::ranges::none_of(node.operands, leads_out_of_work_item)) {
      return;
    }
    is_found = is_found || accesses_.size() == most_compared_accesses ||
               std::ranges::any_of(accesses_, [&](const SharedAccess& earlier) {
                 return may_be_swapped(earlier, access) && !are_side_by_side(earlier, access);
               });
    accesses_.push_back(access);
  }

  /// A loop may be unrolled, and then any of its accesses follows any other.
  void compare_trips(std::span<const SharedAccess> accesses, const VariableSet& changed) {
    const auto moves_on = [&](const SharedAccess& access) {
      return ir::any_node(*access.place, [&](const ir::Expression& node) {
        return changed.contains(ir::variable_of(node));
      });
    };
    for (const SharedAccess& earlier : accesses) {
      is_found |= std::ranges::any_of(accesses, [&](const SharedAccess& later) {
        return may_be_swapped(earlier, later) &&
               !(distance_between(earlier, later) == 0 && moves_on(later));
      });
    }
  }

  bool may_be_swapped(const SharedAccess& earlier, const SharedAccess& later) const {
    if (!earlier.writes || (is_dense(earlier) && is_dense(later))) return false;
    if (earlier.place == nullptr || later.place == nullptr) return true;
    if (ParameterFacts{}.are_apart(*earlier.place, earlier.address, *later.place, later.address))
      return false;
    const ir::Variable* one = buffer_of(earlier);
    const ir::Variable* other = buffer_of(later);
    if (one == nullptr || other == nullptr || one == other) return true;
    // One buffer may be passed twice, for work in place.
    return later.reads && !one->is_restrict && !other->is_restrict &&
           indices_->stride_of(*earlier.address) == indices_->stride_of(*later.address);
  }

  /// Neighbouring work-items reach neighbouring scalars, so there is nothing to join.
  bool is_dense(const SharedAccess& access) const {
    return access.address != nullptr && access.place->type->is_scalar() &&
           indices_->stride_of(*access.address) == access.place->type->size();
  }

  static const ir::Variable* buffer_of(const SharedAccess& access) {
    return access.address != nullptr ? access.address->parameter : nullptr;
  }

  std::optional<std::int64_t> distance_between(const SharedAccess& from,
                                               const SharedAccess& to) const {
    if (from.address == nullptr || to.address == nullptr ||
        indices_->index_terms_of(*from.address) != indices_->index_terms_of(*to.address)) {
      return std::nullopt;
    }
    return to.address->offset() - from.address->offset();
  }

  bool are_side_by_side(const SharedAccess& one, const SharedAccess& other) const {
    const std::optional<std::int64_t> distance = distance_between(one, other);
    return distance && (std::cmp_greater_equal(*distance, one.place->type->size()) ||
                        std::cmp_greater_equal(-*distance, other.place->type->size()));
  }

  Behaviours& behaviours_;
  std::optional<IndexAnalysis> indices_;
  std::vector<SharedAccess> accesses_;
};

/// Barriers divide a function into several loops over work-items, and each must stay scalar.
void add_after_stores(const ir::Statement& added, ir::Block& body, Behaviours& behaviours) {
  ir::for_each_block(body, [&](ir::Block& block) {
    ir::Block result;
    for (ir::Statement& statement : block) {
      const bool stores = (statement.is<ir::Evaluate>() || statement.is<ir::Declare>()) &&
                          behaviours.within(statement).writes;
      result.push_back(std::move(statement));
      if (stores) result.push_back(added);
    }
    block = std::move(result);
  });
}

}  // namespace

void keep_strided_accesses_in_order(ir::Program& program) {
  Behaviours behaviours;
  std::vector<ir::Function*> functions = ir::reachable(program);
  std::erase_if(functions, [&](ir::Function* function) {
    return function->origin != ir::Origin::user || !HazardFinder{*function, behaviours}.is_found;
  });
  const ir::Statement stay_scalar =
      ir::evaluate(ir::builtin("koine_stay_scalar", program.types.void_type(), {}));
  for (ir::Function* function : functions) {
    // At the start, it leaves a work-item's own loops free to be vectorised.
    if (function->synchronizes) {
      add_after_stores(stay_scalar, function->body, behaviours);
    } else {
      function->body.insert(function->body.begin(), stay_scalar);
    }
  }
}

}  // namespace koine::compiler
