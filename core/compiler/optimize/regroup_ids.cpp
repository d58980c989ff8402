#include "compiler/optimize/regroup_ids.hpp"

#include <algorithm>

#include "compiler/ir/build.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

using Query = ir::RangeQuery::Kind;

/// Ids in a whole range fit in 32 bits.
class QueryReplacer {
 public:
  QueryReplacer(ir::Program& program, ir::Function& kernel, const GroupSize& size)
      : program_{program}, kernel_{kernel}, word_{program.types.scalar(Scalar::u32)}, size_{size} {}

  /// The parameters that `answer` has a value for become variables.
  void replace(const std::function<std::optional<ir::Expression>(ir::RangeQuery)>& answer) {
    ir::Block declarations;
    for (ir::Variable* parameter : std::vector{kernel_.parameters}) {
      const ir::RangeQuery* query = parameter->range_query();
      std::optional<ir::Expression> value = query != nullptr ? answer(*query) : std::nullopt;
      if (!value) continue;
      std::erase(kernel_.parameters, parameter);
      parameter->ambient.reset();
      declarations.push_back(
          ir::declare(parameter, ir::convert(parameter->type, std::move(*value))));
    }
    kernel_.body.insert(kernel_.body.begin(), declarations.begin(), declarations.end());
  }

  ir::Expression ask(Query kind, unsigned dimension, std::string_view name) {
    const ir::Ambient wanted = ir::RangeQuery{kind, dimension, true};
    const auto known = std::ranges::find(kernel_.parameters, wanted, &ir::Variable::ambient);
    if (known != kernel_.parameters.end()) return ir::value_of(*known);
    ir::Variable* added =
        program_.add_parameter(kernel_, formatted("{}_{}", name, dimension), word_);
    added->ambient = wanted;
    return ir::value_of(added);
  }

  ir::Expression local_size(unsigned dimension) const {
    return ir::constant(word_, size_.at(dimension));
  }
  ir::Expression by_local_size(ir::BinaryOp op, ir::Expression value, unsigned dimension) const {
    return ir::arithmetic(program_.types, op, std::move(value), local_size(dimension));
  }

 private:
  ir::Program& program_;
  ir::Function& kernel_;
  const ir::Type* word_;
  const GroupSize& size_;
};

}  // namespace

void derive_group_ids(ir::Program& program, ir::Function& kernel, const GroupSize& size) {
  QueryReplacer ids{program, kernel, size};
  ids.replace([&](ir::RangeQuery query) -> std::optional<ir::Expression> {
    const unsigned d = query.dimension;
    switch (query.kind) {
      case Query::local_id:
        return ids.by_local_size(ir::BinaryOp::remainder, ids.ask(Query::global_id, d, "global_id"),
                                 d);
      case Query::group_id:
        return ids.by_local_size(ir::BinaryOp::divide, ids.ask(Query::global_id, d, "global_id"),
                                 d);
      case Query::num_groups:
        return ids.by_local_size(ir::BinaryOp::divide,
                                 ids.ask(Query::global_size, d, "global_size"), d);
      case Query::local_size:
      case Query::enqueued_local_size: return ids.local_size(d);
      default: return std::nullopt;
    }
  });
}

void derive_global_id(ir::Program& program, ir::Function& kernel, const GroupSize& size,
                      unsigned dimension) {
  QueryReplacer ids{program, kernel, size};
  const auto in_items = [&](Query kind, std::string_view name) {
    return ids.by_local_size(ir::BinaryOp::multiply, ids.ask(kind, dimension, name), dimension);
  };
  ids.replace([&](ir::RangeQuery query) -> std::optional<ir::Expression> {
    if (query.dimension != dimension) return std::nullopt;
    switch (query.kind) {
      case Query::global_id: {
        ir::Expression first = in_items(Query::group_id, "group_id");
        return ir::arithmetic(program.types, ir::BinaryOp::add, std::move(first),
                              ids.ask(Query::local_id, dimension, "local_id"));
      }
      case Query::global_size: return in_items(Query::num_groups, "num_groups");
      case Query::local_size:
      case Query::enqueued_local_size: return ids.local_size(dimension);
      default: return std::nullopt;
    }
  });
}

}  // namespace koine::compiler
