#include "compiler/check/lower_assertions.hpp"

#include <ranges>

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

bool is_assertion(const ir::Expression& expression) {
  const auto* call = expression.as<ir::Builtin>();
  return call != nullptr && call->name.starts_with(ir::assertion_prefix);
}

ir::Expression failure_of(const ir::Expression& assertion, ir::Types& types, CheckSites& sites) {
  const ir::Expression none = ir::zero(types.scalar(Scalar::u64));
  return sites.report(CheckSites::Kind::assertion, assertion.where,
                      assertion.as<ir::Builtin>()->name.substr(ir::assertion_prefix.size()),
                      {ir::zero(types.scalar(Scalar::u32)), none, none, none});
}

void lower_to_returns(ir::Types& types, ir::Function& function, CheckSites& sites) {
  ir::for_each_statement(function.body, [&](ir::Statement& statement) {
    auto* evaluation = statement.as<ir::Evaluate>();
    if (evaluation == nullptr || !is_assertion(evaluation->value)) return;
    ir::Return exit;
    if (!function.result->is_void()) exit.value = ir::zero(function.result);
    ir::Block leave{ir::evaluate(failure_of(evaluation->value, types, sites), statement.where),
                    {std::move(exit), statement.where}};
    statement.kind = ir::If{ir::node(ir::Unary{ir::UnaryOp::logical_not}, types.scalar(Scalar::i32),
                                     evaluation->value.take(0)),
                            std::move(leave)};
  });
}

}  // namespace

FunctionSet lower_assertions(ir::Program& program, CheckSites& sites) {
  ir::Types& types = program.types;
  FunctionSet leavers;
  FunctionSet called_by_stayers;
  const std::vector<ir::Function*> functions = ir::reachable(program);
  for (ir::Function* function : std::views::reverse(functions)) {
    const bool stays = function->synchronizes ||
                       (function->result->holds_pointers() && called_by_stayers.contains(function));
    if (!stays) {
      leavers.insert(function);
      lower_to_returns(types, *function, sites);
    }
    ir::for_each_expression(function->body, [&](ir::Expression& node) {
      if (stays && node.is<ir::Call>()) called_by_stayers.insert(node.as<ir::Call>()->callee);
      if (!is_assertion(node)) return;
      ir::Expression failure = failure_of(node, types, sites);
      node.become(ir::convert(node.type, ir::compare(types, ir::BinaryOp::logical_or, node.take(0),
                                                     std::move(failure))));
    });
  }
  return leavers;
}

}  // namespace koine::compiler
