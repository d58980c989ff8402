#include "compiler/passes/stop_failed_items.hpp"

#include <algorithm>
#include <utility>

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

constexpr std::int64_t most_failures = 1000;

using NodeTest = std::function<bool(const ir::Expression&)>;

ir::Function* callee_of(const ir::Expression& node) {
  return node.is<ir::Call>() ? node.as<ir::Call>()->callee : nullptr;
}

bool any_node_of(ir::Block block, const NodeTest& test) {
  bool found = false;
  ir::for_each_expression(block, [&](ir::Expression& node) { found |= test(node); });
  return found;
}

bool is_access_through_pointer(const ir::Expression& node) {
  return (node.is<ir::Load>() || node.is<ir::Assign>() || node.is<ir::Update>()) &&
         !ir::whole_object(node[0]).is<ir::Reference>();
}

bool joins_others(const ir::Expression& node) {
  if (const auto* builtin = node.as<ir::Builtin>()) return ir::needs_whole_group(builtin->name);
  return callee_of(node) != nullptr && callee_of(node)->synchronizes;
}

/// Nothing that its body does decides when it ends.
bool is_counted(ir::Loop& loop) {
  if (!loop.condition) return false;
  if (const auto* literal = loop.condition->as<ir::Integer>()) return literal->bits == 0;
  if (!loop.step) return false;
  std::set<const ir::Variable*> written;
  ir::for_each_expression(loop.body, [&](ir::Expression& node) {
    if (node.is<ir::Assign>() || node.is<ir::Update>() || node.is<ir::AddressOf>())
      written.insert(ir::enclosing_variable(node[0]));
  });
  const auto is_unsteady = [&](const ir::Expression& node) {
    return node.is<ir::Call>() || is_access_through_pointer(node) ||
           (node.is<ir::Reference>() && written.contains(ir::variable_of(node)));
  };
  return !ir::any_node(*loop.condition, is_unsteady) && !ir::any_node(*loop.step, is_unsteady);
}

/// Which helpers can fail. A kernel that is called keeps a count of its own.
class FailingHelpers {
 public:
  FailingHelpers(const std::vector<ir::Function*>& functions, const CheckSites& sites) {
    for (ir::Function* function : functions) {
      if (function->role != ir::Function::Role::helper) continue;
      ir::for_each_expression(function->body, [&](ir::Expression& node) {
        if (may_fail(node)) failing_.insert(function);
        if (sites.is_of_assertion(node) || calls_asserting(node)) asserting_.insert(function);
      });
    }
  }

  bool contains(const ir::Function* function) const { return failing_.contains(function); }
  bool any_asserts() const { return !asserting_.empty(); }
  bool calls_asserting(const ir::Expression& node) const {
    return asserting_.contains(callee_of(node));
  }
  bool may_fail(const ir::Expression& node) const {
    return contains(callee_of(node)) || (callee_of(node) != nullptr && callee_of(node)->is_cold);
  }
  bool may_fail_in(const ir::Block& block) const {
    return any_node_of(block, std::bind_front(&FailingHelpers::may_fail, this));
  }

  /// A loop that a failure could make endless, and that one work-item can leave alone.
  bool endangers(ir::Statement& statement) const {
    auto* loop = statement.as<ir::Loop>();
    return loop != nullptr && !is_counted(*loop) && may_fail_in({statement}) &&
           !any_node_of({statement}, joins_others);
  }

 private:
  FunctionSet failing_;
  FunctionSet asserting_;
};

class ItemStopper {
 public:
  ItemStopper(ir::Program& program, const FailingHelpers& helpers, ir::Function& function)
      : program_{program}, types_{program.types}, helpers_{helpers}, function_{function} {
    const ir::Type* count = types_.scalar(Scalar::i32);
    if (function.role == ir::Function::Role::helper) {
      failures_ = ir::dereference(
          ir::value_of(program.add_parameter(function, "failures", types_.pointer(count, {}))));
    } else {
      ir::Variable* own = program.add_variable("failures", count);
      function.body.insert(function.body.begin(), ir::declare(own, ir::constant(count, 0)));
      failures_ = ir::place_of(own);
    }
  }

  void end_loops() {
    ir::for_each_statement(function_.body, [&](ir::Statement& statement) {
      if (!helpers_.endangers(statement)) return;
      std::optional<ir::Expression>& condition = statement.as<ir::Loop>()->condition;
      if (condition && asserts(*condition)) condition = both(std::move(*condition), goes_on());
      condition = condition ? both(goes_on(), std::move(*condition)) : goes_on();
    });
  }

  void leave_after_assertions() {
    // A loop's start has no room for a test.
    ir::for_each_statement(function_.body, [&](ir::Statement& statement) {
      auto* loop = statement.as<ir::Loop>();
      if (loop == nullptr || !any_node_of(loop->start, is_asserting_call())) return;
      ir::Block scope = std::exchange(loop->start, {});
      scope.push_back(statement);
      statement.kind = std::move(scope);
    });
    ir::for_each_block(function_.body, [&](ir::Block& block) {
      for (ir::Statement& statement : std::exchange(block, {}))
        leave_after(std::move(statement), block);
    });
  }

  void count_failures(const CheckSites& sites) {
    ir::for_each_expression(function_.body, [&](ir::Expression& node) {
      if (helpers_.contains(callee_of(node))) {
        node.operands.push_back(ir::address_of(types_, failures_));
      } else if (helpers_.may_fail(node)) {
        ir::Expression count =
            sites.is_of_assertion(node)
                ? ir::constant(failures_.type, most_failures)
                : ir::arithmetic(types_, ir::BinaryOp::add, ir::load(failures_), goes_on());
        ir::Expression counted =
            ir::after(ir::list(ir::assign(failures_, std::move(count))), ir::zero(node.type));
        node = ir::compare(types_, ir::BinaryOp::logical_or, std::move(node), std::move(counted));
      }
    });
  }

 private:
  ir::Expression goes_on() const {
    return ir::compare(types_, ir::BinaryOp::less, ir::load(failures_),
                       ir::constant(failures_.type, most_failures));
  }
  ir::Expression both(ir::Expression left, ir::Expression right) const {
    return ir::compare(types_, ir::BinaryOp::logical_and, std::move(left), std::move(right));
  }

  NodeTest is_asserting_call() const {
    return std::bind_front(&FailingHelpers::calls_asserting, &helpers_);
  }
  bool asserts(const ir::Expression& root) const { return ir::any_node(root, is_asserting_call()); }

  void leave_after(ir::Statement statement, ir::Block& into) {
    ir::Expression* asserting = nullptr;
    ir::for_each_child(
        statement,
        [&](ir::Expression& root) {
          if (!asserts(root)) return;
          guard_rest(root);
          asserting = &root;
        },
        [](ir::Block&) {});
    if (asserting == nullptr || statement.is<ir::Return>())
      return into.push_back(std::move(statement));

    ir::Return exit;
    if (!function_.result->is_void()) exit.value = ir::zero(function_.result);
    const ir::Statement test{
        ir::If{ir::node(ir::Unary{ir::UnaryOp::logical_not}, failures_.type, goes_on()),
               {{std::move(exit), statement.where}}},
        statement.where};
    if (statement.is<ir::If>() || statement.is<ir::Switch>()) {
      std::vector<ir::Expression> steps;
      *asserting = ir::reusable(program_, function_, std::move(*asserting), steps);
      into.insert(into.end(),
                  {ir::evaluate(std::move(steps[0]), statement.where), test, statement});
    } else {
      into.insert(into.end(), {statement, test});
    }
  }

  /// Each access and call that follows an asserting call is made only if that has not failed.
  void guard_rest(ir::Expression& root) {
    bool may_have_failed = false;
    ir::for_each_expression(root, [&](ir::Expression& node) {
      const bool is_access = is_access_through_pointer(node);
      const bool is_call = node.is<ir::Call>() || node.is<ir::Builtin>();
      const bool is_late = may_have_failed;
      may_have_failed |= helpers_.calls_asserting(node);
      if (!is_late || (!is_access && !is_call)) return;
      std::vector<ir::Expression> steps;
      if (is_access) ir::pin(program_, function_, node[0], steps);
      for (ir::Expression& operand : std::span{node.operands}.subspan(is_access ? 1 : 0))
        operand = ir::reusable(program_, function_, std::move(operand), steps);
      ir::Expression instead = ir::nothing(types_, node.type);
      node =
          ir::only_if(program_, function_, goes_on(), std::move(node), std::move(instead), steps);
      if (!steps.empty()) node = ir::after(std::move(steps), std::move(node));
    });
  }

  ir::Program& program_;
  ir::Types& types_;
  const FailingHelpers& helpers_;
  ir::Function& function_;
  ir::Expression failures_;  ///< A place.
};

}  // namespace

void stop_failed_items(ir::Program& program, const CheckSites& sites, const FunctionSet& leavers) {
  std::vector<ir::Function*> functions = ir::reachable(program);
  const FailingHelpers helpers{functions, sites};
  std::erase_if(functions,
                [&](ir::Function* function) { return !helpers.may_fail_in(function->body); });
  bool is_needed = helpers.any_asserts();
  for (ir::Function* function : functions) {
    ir::for_each_statement(function->body, [&](ir::Statement& statement) {
      is_needed |= helpers.endangers(statement);
    });
  }
  if (!is_needed) return;
  for (ir::Function* function : functions) {
    ItemStopper stopper{program, helpers, *function};
    stopper.end_loops();
    if (leavers.contains(function)) stopper.leave_after_assertions();
    stopper.count_failures(sites);
  }
}

}  // namespace koine::compiler
