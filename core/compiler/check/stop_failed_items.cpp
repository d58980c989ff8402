#include "compiler/check/stop_failed_items.hpp"

#include <algorithm>
#include <utility>

#include "compiler/analysis/builtin_facts.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

constexpr std::int64_t most_turns = 10'000;

ir::Function* callee_of(const ir::Expression& node) {
  return node.is<ir::Call>() ? node.as<ir::Call>()->callee : nullptr;
}

bool is_access_through_pointer(const ir::Expression& node) {
  return ir::is_access(node) && !ir::whole_object(node[0]).is<ir::Reference>();
}

/// A wrong value could keep it going, and one work-item could leave it alone.
bool needs_limit(ir::Loop& loop) {
  std::set<const ir::Variable*> written;
  bool is_shared = loop.condition && ir::any_node(*loop.condition, joins_others);
  is_shared |= loop.step && ir::any_node(*loop.step, joins_others);
  ir::for_each_expression(loop.body, [&](ir::Expression& node) {
    is_shared |= joins_others(node);
    if (node.is<ir::Assign>() || node.is<ir::Update>() || node.is<ir::AddressOf>())
      written.insert(ir::enclosing_variable(node[0]));
  });
  if (is_shared) return false;
  if (!loop.condition) return true;
  if (const auto* literal = loop.condition->as<ir::Integer>()) return literal->bits != 0;

  const auto* step = loop.step ? loop.step->as<ir::Update>() : nullptr;
  if (step == nullptr || (step->op != ir::BinaryOp::add && step->op != ir::BinaryOp::subtract))
    return true;
  const auto is_unsteady = [&](const ir::Expression& node) {
    return node.is<ir::Call>() || is_access_through_pointer(node) ||
           (node.is<ir::Reference>() && written.contains(ir::variable_of(node)));
  };
  return ir::any_node(*loop.condition, is_unsteady) || ir::any_node(*loop.step, is_unsteady) ||
         ir::any_node((*loop.step)[1], &ir::Expression::is<ir::Reference>);
}

/// Which functions take part. A kernel that is called keeps a count of its own.
struct Involvement {
  Involvement(const ir::Program& program, const CheckSites& sites) {
    for (ir::Function* function : ir::reachable(program)) {
      bool takes_part = false;
      bool asserts = false;
      ir::for_each_expression(function->body, [&](ir::Expression& node) {
        takes_part |= ir::is_report(node) || helpers.contains(callee_of(node));
        asserts |= sites.is_of_assertion(node) || asserting.contains(callee_of(node));
      });
      ir::for_each_statement(function->body, [&](ir::Statement& statement) {
        if (!statement.is<ir::Loop>() || !needs_limit(*statement.as<ir::Loop>())) return;
        takes_part = has_loops = true;
      });
      if (!takes_part) continue;
      functions.push_back(function);
      if (function->role != ir::Function::Role::helper) continue;
      helpers.insert(function);
      if (asserts) asserting.insert(function);
    }
  }

  std::vector<ir::Function*> functions;
  FunctionSet helpers;
  FunctionSet asserting;  ///< Of the helpers.
  bool has_loops = false;
};

class ItemStopper {
 public:
  ItemStopper(ir::Program& program, const Involvement& involved, ir::Function& function)
      : program_{program}, types_{program.types}, involved_{involved}, function_{function} {
    const ir::Type* count = types_.scalar(Scalar::i32);
    if (involved.helpers.contains(&function)) {
      turns_ = ir::dereference(
          ir::value_of(program.add_parameter(function, "failed_turns", types_.pointer(count, {}))));
    } else {
      ir::Variable* own = program.add_variable("failed_turns", count);
      function.body.insert(function.body.begin(), ir::declare(own, number(0)));
      turns_ = ir::place_of(own);
    }
  }

  void limit_loops() {
    ir::for_each_statement(function_.body, [&](ir::Statement& statement) {
      auto* loop = statement.as<ir::Loop>();
      if (loop == nullptr || !needs_limit(*loop)) return;
      ir::Expression counted = ir::assign(
          turns_, ir::arithmetic(types_, ir::BinaryOp::add, ir::load(turns_), number(1)));
      ir::Expression may_turn =
          logical(ir::BinaryOp::logical_or, turns_are(ir::BinaryOp::equal, 0),
                  logical(ir::BinaryOp::logical_and, goes_on(), std::move(counted)));
      std::optional<ir::Expression>& condition = loop->condition;
      if (condition && asserts(*condition))
        condition = logical(ir::BinaryOp::logical_and, std::move(*condition), goes_on());
      condition =
          condition ? logical(ir::BinaryOp::logical_and, std::move(may_turn), std::move(*condition))
                    : std::move(may_turn);
    });
  }

  void leave_after_assertions() {
    // A loop's start has no room for a test.
    ir::for_each_statement(function_.body, [&](ir::Statement& statement) {
      auto* loop = statement.as<ir::Loop>();
      if (loop == nullptr || loop->start.empty() || asserting_root(loop->start[0]) == nullptr)
        return;
      ir::Block scope = std::exchange(loop->start, {});
      const ir::Location where = statement.where;
      scope.push_back(std::move(statement));
      statement = {std::move(scope), where};
    });
    ir::for_each_root(function_.body, [&](ir::Expression& root) { guard_rest(root); });
    ir::for_each_block(function_.body, [&](ir::Block& block) {
      for (ir::Statement& statement : std::exchange(block, {}))
        leave_after(std::move(statement), block);
    });
  }

  void note_failures(const CheckSites& sites) {
    ir::for_each_expression(function_.body, [&](ir::Expression& node) {
      if (involved_.helpers.contains(callee_of(node))) {
        node.operands.push_back(ir::address_of(types_, turns_));
      } else if (ir::is_report(node)) {
        ir::Expression turns =
            sites.is_of_assertion(node)
                ? number(most_turns)
                : ir::arithmetic(types_, ir::BinaryOp::bit_or, ir::load(turns_), number(1));
        node = logical(ir::BinaryOp::logical_or, std::move(node),
                       ir::after(ir::list(ir::assign(turns_, std::move(turns))), number(0)));
      }
    });
  }

 private:
  using Steps = std::vector<ir::Expression>;

  ir::Expression number(std::int64_t value) const {
    return ir::constant(types_.scalar(Scalar::i32), value);
  }
  ir::Expression logical(ir::BinaryOp op, ir::Expression left, ir::Expression right) const {
    return ir::compare(types_, op, std::move(left), std::move(right));
  }
  ir::Expression turns_are(ir::BinaryOp op, std::int64_t value) const {
    return ir::compare(types_, op, ir::load(turns_), number(value));
  }
  ir::Expression goes_on() const { return turns_are(ir::BinaryOp::less, most_turns); }
  ir::Expression stops() const { return turns_are(ir::BinaryOp::greater_equal, most_turns); }

  bool asserts(const ir::Expression& root) const {
    return ir::any_node(root, [&](const ir::Expression& node) {
      return involved_.asserting.contains(callee_of(node));
    });
  }

  ir::Expression* asserting_root(ir::Statement& statement) const {
    ir::Expression* found = nullptr;
    ir::for_each_child(
        statement,
        [&](ir::Expression& root) {
          if (asserts(root)) found = &root;
        },
        [](ir::Block&) {});
    return found;
  }

  void leave_after(ir::Statement statement, ir::Block& into) {
    ir::Expression* asserting = asserting_root(statement);
    if (asserting == nullptr || statement.is<ir::Return>())
      return into.push_back(std::move(statement));

    ir::Return exit;
    if (!function_.result->is_void()) exit.value = ir::zero(function_.result);
    ir::Statement test{ir::If{stops(), {{std::move(exit), statement.where}}}, statement.where};
    if (auto* branch = statement.as<ir::If>()) {
      // Within the branch, so that a chain of `else if` stays flat.
      *asserting = logical(ir::BinaryOp::logical_or, std::move(*asserting), stops());
      branch->then.insert(branch->then.begin(), std::move(test));
      into.push_back(std::move(statement));
    } else if (statement.is<ir::Switch>()) {
      Steps steps;
      settle(*asserting, steps);
      into.push_back(ir::evaluate(std::move(steps[0]), statement.where));
      into.push_back(std::move(test));
      into.push_back(std::move(statement));
    } else {
      into.push_back(std::move(statement));
      into.push_back(std::move(test));
    }
  }

  /// Each access and call that follows an asserting call is made only if that has not failed.
  void guard_rest(ir::Expression& root) {
    bool may_have_failed = false;
    ir::for_each_expression(root, [&](ir::Expression& node) {
      const bool is_access = is_access_through_pointer(node);
      const bool is_late = may_have_failed;
      may_have_failed |= involved_.asserting.contains(callee_of(node));
      if (!is_late || (!is_access && !node.is<ir::Call>() && !node.is<ir::Builtin>())) return;
      Steps steps;
      for (ir::Expression& operand : std::span{node.operands}.subspan(is_access ? 1 : 0))
        settle(operand, steps);
      if (is_access) settle(node[0], steps);
      ir::Expression instead = ir::nothing(types_, node.type);
      node =
          ir::only_if(program_, function_, goes_on(), std::move(node), std::move(instead), steps);
      if (!steps.empty()) node = ir::after(std::move(steps), std::move(node));
    });
  }

  /// Makes its effects happen now. A place keeps its form, since a packed member's address would
  /// lose what is known of its alignment.
  void settle(ir::Expression& part, Steps& steps) {
    if (part.is<ir::Temporary>() && part.type->is_array()) {
      ir::pin(program_, function_, part, steps);
    } else if (ir::is_place(part) || part.is<ir::Decay>() || part.is<ir::AddressOf>() ||
               (part.is<ir::Binary>() && part.type->is_pointer())) {
      for (ir::Expression& operand : part.operands) settle(operand, steps);
    } else {
      part = ir::reusable(program_, function_, std::move(part), steps);
    }
  }

  ir::Program& program_;
  ir::Types& types_;
  const Involvement& involved_;
  ir::Function& function_;
  /// A place: 0 until the work-item fails, and from then on it counts the turns of loops.
  ir::Expression turns_;
};

}  // namespace

void stop_failed_items(ir::Program& program, const CheckSites& sites, const FunctionSet& leavers) {
  const Involvement involved{program, sites};
  if (!involved.has_loops && involved.asserting.empty()) return;
  for (ir::Function* function : involved.functions) {
    ItemStopper stopper{program, involved, *function};
    stopper.limit_loops();
    if (leavers.contains(function)) stopper.leave_after_assertions();
    stopper.note_failures(sites);
  }
}

}  // namespace koine::compiler
