#include "compiler/lower/lower_work_item_queries.hpp"

#include <algorithm>
#include <array>

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

using Query = ir::RangeQuery::Kind;

constexpr unsigned dimensions = 3;

/// In the order of `Query`, each without its `get_`.
constexpr std::array<std::string_view, 9> query_names{
    "work_dim",   "global_id",           "global_size", "global_offset", "local_id",
    "local_size", "enqueued_local_size", "group_id",    "num_groups"};

ir::Expression answer(ir::Program& program, Query query, std::uint64_t dimension) {
  const std::string_view name = query_names.at(static_cast<std::size_t>(query));
  if (query == Query::work_dim) {
    return ir::value_of(program.ambient(ir::RangeQuery{query}, std::string{name},
                                        program.types.scalar(Scalar::u32)));
  }
  const ir::Type* size = program.types.scalar(Scalar::u64);
  if (dimension >= dimensions) {
    return ir::constant(size, name.ends_with("size") || query == Query::num_groups ? 1 : 0);
  }
  return ir::value_of(program.ambient(ir::RangeQuery{query, static_cast<unsigned>(dimension)},
                                      formatted("{}_{}", name, dimension), size));
}

void choose_dimension(ir::Program& program, Query query, ir::Function& helper) {
  ir::Variable* dimension = helper.parameters[0];
  ir::Expression chosen = answer(program, query, dimensions);
  for (unsigned d = dimensions; d-- > 0;) {
    chosen = ir::conditional(ir::compare(program.types, ir::BinaryOp::equal,
                                         ir::value_of(dimension), ir::constant(dimension->type, d)),
                             answer(program, query, d), std::move(chosen));
  }
  helper.body.push_back(ir::return_value(std::move(chosen)));
}

ir::Expression linear_id(ir::Program& program, Query id, Query size) {
  ir::Types& types = program.types;
  const auto position = [&](unsigned d) {
    if (id != Query::global_id) return answer(program, id, d);
    return ir::arithmetic(types, ir::BinaryOp::subtract, answer(program, id, d),
                          answer(program, Query::global_offset, d));
  };
  ir::Expression linear = position(2);
  for (const unsigned d : {1U, 0U}) {
    linear =
        ir::arithmetic(types, ir::BinaryOp::multiply, std::move(linear), answer(program, size, d));
    linear = ir::arithmetic(types, ir::BinaryOp::add, std::move(linear), position(d));
  }
  return linear;
}

std::optional<ir::Expression> lowered_query(ir::Program& program, const std::string& name,
                                            ir::Expression& call) {
  if (name == "get_global_linear_id")
    return linear_id(program, Query::global_id, Query::global_size);
  if (name == "get_local_linear_id") return linear_id(program, Query::local_id, Query::local_size);
  const auto known = std::ranges::find(query_names, name.substr(std::string_view{"get_"}.size()));
  if (known == query_names.end()) return std::nullopt;

  const auto query = static_cast<Query>(known - query_names.begin());
  if (query == Query::work_dim) return answer(program, query, 0);
  if (const auto* dimension = call[0].as<ir::Integer>())
    return answer(program, query, dimension->bits);
  ir::Function* helper = program.helper(name, call.type, {call[0].type}, [&](ir::Function& made) {
    choose_dimension(program, query, made);
  });
  return ir::call(helper, std::move(call.operands));
}

/// `int i = get_global_id(0)` takes a 32-bit variable. Through a 64-bit one, vendors' compilers
/// lose sight of `a[i]` and `a[i + 1]` being neighbours.
void narrow_query(ir::Program& program, ir::Expression& conversion) {
  const ir::Variable* wide = ir::variable_of(conversion[0]);
  const auto* query = wide != nullptr ? wide->range_query() : nullptr;
  if (query == nullptr || query->kind == Query::work_dim) return;
  if (!conversion.type->is(Scalar::i32) && !conversion.type->is(Scalar::u32)) return;
  ir::Variable* narrow = program.ambient(ir::RangeQuery{query->kind, query->dimension, true},
                                         wide->name, program.types.scalar(Scalar::u32));
  conversion.become(ir::convert(conversion.type, ir::value_of(narrow)));
}

}  // namespace

void lower_work_item_queries(ir::Program& program, ir::Function& function) {
  ir::for_each_expression(function.body, [&](ir::Expression& expression) {
    if (expression.is<ir::Convert>()) return narrow_query(program, expression);
    const auto* call = expression.as<ir::Builtin>();
    if (call == nullptr || !call->name.starts_with("get_")) return;
    if (auto value = lowered_query(program, call->name, expression))
      expression.become(std::move(*value));
  });
}

}  // namespace koine::compiler
