#include "compiler/optimize/inline_call.hpp"

#include <algorithm>
#include <utility>

#include "compiler/analysis/statement_facts.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/optimize/remove_returns.hpp"

namespace koine::compiler {
namespace {

/// Vendors' compilers put such a function in line too, so the plain variant sees the same
/// constants.
constexpr std::size_t most_inlined_nodes = 600;

/// `return value;` becomes `result = value; return;`.
void return_through(ir::Variable* result, ir::Block& body) {
  ir::for_each_block(body, [&](ir::Block& block) {
    const auto exit = std::ranges::find_if(block, &ir::Statement::is<ir::Return>);
    if (exit == block.end()) return;
    std::optional<ir::Expression> value = std::exchange(exit->as<ir::Return>()->value, {});
    if (!value) return;
    if (result != nullptr) value = ir::assign(ir::place_of(result), std::move(*value));
    block.insert(exit, ir::evaluate(std::move(*value), exit->where));
  });
}

}  // namespace

std::optional<ir::Block> inline_call(ir::Program& program, ir::Function& caller,
                                     ir::Expression& call) {
  ir::Function& callee = *call.as<ir::Call>()->callee;
  if (callee.origin != ir::Origin::user || callee.inlining == ir::Function::Inlining::never ||
      node_count(callee.body) > most_inlined_nodes ||
      find_statement<ir::Label>(callee.body) != nullptr) {
    return std::nullopt;
  }
  // The copy is left empty, so that later passes spend nothing on it.
  ir::Function& copy = ir::clone(program, callee);
  ir::Block body = std::exchange(copy.body, {});
  ir::Variable* result = call.type->is_void() ? nullptr : program.add_variable("result", call.type);
  return_through(result, body);
  remove_returns(body);
  if (find_statement<ir::Return>(body) != nullptr) return std::nullopt;

  ir::Block steps;
  for (std::size_t i = 0; i < copy.parameters.size(); ++i) {
    copy.parameters[i]->ambient.reset();
    copy.parameters[i]->is_restrict = false;
    steps.push_back(ir::declare(copy.parameters[i], call.take(i)));
  }
  if (result != nullptr) steps.push_back({ir::Declare{result}});
  std::ranges::move(body, std::back_inserter(steps));
  std::ranges::copy(copy.temporaries, std::back_inserter(caller.temporaries));
  call = result != nullptr ? ir::value_of(result) : ir::nothing(program.types, call.type);
  return steps;
}

}  // namespace koine::compiler
