#include "compiler/check/merge_bounds_tests.hpp"

#include <set>
#include <span>

#include "compiler/analysis/builtin_facts.hpp"
#include "compiler/analysis/statement_facts.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

/// Of all the rounds of nested loops together.
constexpr std::uint64_t most_tested_rounds = 64;

bool is_binary(const ir::Expression& node, ir::BinaryOp op) {
  return node.is<ir::Binary>() && node.as<ir::Binary>()->op == op;
}

/// `test || report`
bool is_guard(const ir::Expression& node) {
  return is_binary(node, ir::BinaryOp::logical_or) && ir::is_report(node[1]);
}

/// About how often `for (T k = a; k < b; k += c)` runs, for literals; unset for any other loop.
std::optional<std::uint64_t> rounds_of(const ir::Loop& loop) {
  const auto* counter = loop.start.empty() ? nullptr : loop.start[0].as<ir::Declare>();
  if (counter == nullptr || !counter->value || !loop.condition || !loop.step) return {};
  const ir::Expression& condition = *loop.condition;
  const auto* update = loop.step->as<ir::Update>();
  if (!is_binary(condition, ir::BinaryOp::less) || update == nullptr ||
      update->op != ir::BinaryOp::add || ir::variable_of(condition[0]) != counter->variable ||
      ir::variable_of((*loop.step)[0]) != counter->variable) {
    return {};
  }
  const auto* first = counter->value->as<ir::Integer>();
  const auto* end = condition[1].as<ir::Integer>();
  const auto* step = (*loop.step)[1].as<ir::Integer>();
  if (first == nullptr || end == nullptr || step == nullptr || step->bits - 1 >= INT16_MAX)
    return {};
  return (end->bits - first->bits) / step->bits;
}

/// Gives each variable that the block declares a new identity.
void renew_variables(ir::Program& program, ir::Block& block) {
  ir::Renaming renaming;
  ir::for_each_statement(block, [&](ir::Statement& statement) {
    if (const auto* declared = statement.as<ir::Declare>())
      renaming[declared->variable] = program.add_variable(*declared->variable);
  });
  ir::rename(block, renaming);
}

unsigned guards_in(ir::Block block) {
  unsigned count = 0;
  ir::for_each_expression(block, [&](ir::Expression& node) { count += is_guard(node) ? 1 : 0; });
  return count;
}

/// Takes the tests out of some statements.
class TestMerger {
 public:
  TestMerger(ir::Program& program, const VariableSet& escaped)
      : program_{program}, escaped_{escaped} {}

  /// What replaces `checked`, if at least that many tests can be made beforehand.
  std::optional<ir::Statement> merged(const ir::Block& checked, unsigned least_tests) && {
    ir::Block fast = checked;
    if (!can_run_twice(fast, 1)) return {};
    const ir::Location where = checked.front().where;
    passes_ = program_.add_variable("in_bounds", program_.types.scalar(Scalar::i32));
    ir::Block whole{ir::declare(passes_, ir::constant(passes_->type, 1), where)};
    ir::Block tests;
    extract(fast, tests);
    if (test_count_ < least_tests) return {};
    renew_variables(program_, tests);
    renew_variables(program_, fast);
    std::ranges::move(tests, std::back_inserter(whole));
    whole.push_back({ir::If{ir::value_of(passes_), std::move(fast), checked}, where});
    return ir::Statement{std::move(whole), where};
  }

 private:
  /// Also counts how often each variable is written. A group must not part ways over a barrier.
  bool can_run_twice(ir::Block& block, std::uint64_t rounds) {
    bool can = true;
    for (ir::Statement& statement : block) {
      if (auto* loop = statement.as<ir::Loop>()) {
        const std::optional<std::uint64_t> own = rounds_of(*loop);
        can &= own && *own <= most_tested_rounds / rounds &&
               can_run_twice(loop->body, rounds * std::max<std::uint64_t>(*own, 1));
        continue;
      }
      if (const auto* declared = statement.as<ir::Declare>()) ++writes_[declared->variable];
      if (!statement.is<ir::Declare>() && !statement.is<ir::Evaluate>()) return false;
      ir::for_each_child(
          statement,
          [&](ir::Expression& root) {
            ir::for_each_expression(root, [&](ir::Expression& node) {
              if (node.is<ir::Assign>() || node.is<ir::Update>())
                ++writes_[ir::enclosing_variable(node[0])];
              can &= !joins_others(node);
            });
          },
          [](ir::Block&) {});
    }
    return can;
  }

  void extract(ir::Block& block, ir::Block& tests) {
    for (ir::Statement& statement : block) {
      auto* loop = statement.as<ir::Loop>();
      if (loop == nullptr) {
        ir::for_each_child(
            statement,
            [&](ir::Expression& root) {
              ir::for_each_expression(root, [&](ir::Expression& node) { extract(node, tests); });
            },
            [](ir::Block&) {});
        continue;
      }
      ir::Loop testing{
          .start = loop->start, .condition = loop->condition, .step = loop->step, .unroll = 0};
      extract(loop->body, testing.body);
      tests.push_back({std::move(testing), statement.where});
    }
  }

  void extract(ir::Expression& node, ir::Block& tests) {
    if (node.is<ir::Assign>() && node[0].is<ir::Reference>()) {
      // Koine's own temporaries are set before each use.
      const ir::Variable* saved = ir::variable_of(node[0]);
      if (saved->origin != ir::Origin::koine || writes_[saved] != 1) return;
      if (auto value = foreseen(node[1])) values_.insert({saved, std::move(*value)});
    }
    std::optional<ir::Expression> test = is_guard(node) ? foreseen(node[0]) : std::nullopt;
    if (!test) return;
    ++test_count_;
    tests.push_back(ir::evaluate(ir::assign(
        ir::place_of(passes_), ir::arithmetic(program_.types, ir::BinaryOp::bit_and,
                                              ir::value_of(passes_), std::move(*test)))));
    node = ir::constant(node.type, 1);
  }

  /// The value as it can be computed before the statement, whether or not that then gets to it.
  std::optional<ir::Expression> foreseen(ir::Expression value) const {
    if (value.is<ir::Load>()) {
      const ir::Variable* variable = ir::variable_of(ir::whole_object(value[0]));
      if (variable != nullptr && value[0].is<ir::Reference>() && values_.contains(variable))
        return values_.at(variable);
      const bool is_steady = ir::is_trivial(value) &&
                             variable->qualifiers.space == ir::Space::private_ &&
                             !writes_.contains(variable) && !escaped_.contains(variable);
      return is_steady ? std::optional{std::move(value)} : std::nullopt;
    }
    const bool divides =
        is_binary(value, ir::BinaryOp::divide) || is_binary(value, ir::BinaryOp::remainder);
    const bool is_arithmetic = value.is<ir::Integer>() || value.is<ir::Convert>() ||
                               value.is<ir::Unary>() || value.is<ir::Binary>() ||
                               value.is<ir::Conditional>();
    if (!is_arithmetic || (divides && !value[1].is<ir::Integer>())) return {};
    for (ir::Expression& operand : value.operands) {
      std::optional<ir::Expression> known = foreseen(std::move(operand));
      if (!known) return {};
      operand = std::move(*known);
    }
    return value;
  }

  ir::Program& program_;
  const VariableSet& escaped_;
  std::map<const ir::Variable*, unsigned> writes_;  ///< A loop's own steps do not count.
  std::map<const ir::Variable*, ir::Expression> values_;
  ir::Variable* passes_ = nullptr;
  unsigned test_count_ = 0;
};

/// Two copies of it would declare nothing that must be one.
bool is_straight(const ir::Statement& statement) {
  const auto* declared = statement.as<ir::Declare>();
  return declared != nullptr ? declared->variable->qualifiers.space == ir::Space::private_
                             : statement.is<ir::Evaluate>();
}

/// For `T x = a[i]; out[i] = f(x);`. Only at a block's end are the variables needed no longer.
bool merge_tests_at_end(ir::Program& program, const VariableSet& escaped, ir::Block& block) {
  const auto straight = std::find_if_not(block.rbegin(), block.rend(), is_straight).base();
  const auto first = std::find_if(straight, block.end(), [](const ir::Statement& statement) {
    return guards_in({statement}) > 0;
  });
  const ir::Block end(first, block.end());
  if (end.size() < 2) return false;
  auto merged = TestMerger{program, escaped}.merged(end, std::max(guards_in(end), 2U));
  if (!merged) return false;
  block.erase(first, block.end());
  block.push_back(std::move(*merged));
  return true;
}

void merge_tests_in(ir::Program& program, const VariableSet& escaped, ir::Block& block) {
  const bool has_merged_end = merge_tests_at_end(program, escaped, block);
  for (ir::Statement& statement : std::span{block}.first(block.size() - has_merged_end)) {
    const auto* loop = statement.as<ir::Loop>();
    if (statement.is<ir::Evaluate>() || (loop != nullptr && rounds_of(*loop))) {
      if (auto merged = TestMerger{program, escaped}.merged({statement}, loop != nullptr ? 1 : 2)) {
        statement = std::move(*merged);
        continue;
      }
    }
    if (auto* remaining = statement.as<ir::Loop>()) {
      merge_tests_in(program, escaped, remaining->body);
    } else {
      ir::for_each_child(
          statement, [](ir::Expression&) {},
          [&](ir::Block& inner) { merge_tests_in(program, escaped, inner); });
    }
  }
}

}  // namespace

void merge_bounds_tests(ir::Program& program, ir::Function& function) {
  VariableSet escaped;
  ir::for_each_expression(function.body, [&](ir::Expression& node) {
    if (node.is<ir::AddressOf>() || node.is<ir::Decay>())
      escaped.insert(ir::enclosing_variable(node[0]));
  });
  merge_tests_in(program, escaped, function.body);
}

}  // namespace koine::compiler
