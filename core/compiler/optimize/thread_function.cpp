#include "compiler/optimize/thread_function.hpp"

#include <algorithm>

#include "compiler/ir/build.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

class ThreadBuilder {
 public:
  ThreadBuilder(ir::Program& program, const ThreadWork& work)
      : program_{program},
        types_{program.types},
        word_{types_.scalar(Scalar::u32)},
        work_{work},
        function_{program.add_function({.name = work.item->name,
                                        .result = types_.void_type(),
                                        .origin = work.item->origin,
                                        .where = work.item->where})} {
    for (const ir::Variable* parameter : work.item->parameters) {
      if (parameter->range_query() != nullptr) continue;
      function_.parameters.push_back(passed_on_[parameter] = program.add_variable(*parameter));
    }
  }

  ir::Function& build() {
    const bool has_counters = !work_.counters.empty();
    for (const Counters& counters : work_.counters) clear(counters);
    if (has_counters) add_barrier();
    if (work_.rounds == 1) {
      add_tile(query(Asked::group_id, 0, "group"), function_.body);
    } else {
      ir::Variable* round = program_.add_variable("round", word_);
      ir::Block body;
      add_tile(sum(scaled(query(Asked::group_id, 0, "group"), work_.rounds), ir::value_of(round)),
               body);
      function_.body.push_back(ir::count_up(types_, round, work_.rounds, std::move(body)));
      function_.body.back().as<ir::Loop>()->unroll = 1;
    }
    if (has_counters) add_barrier();
    for (const Counters& counters : work_.counters) merge(counters);
    return function_;
  }

 private:
  using Asked = ir::RangeQuery::Kind;
  using Ids = std::array<ir::Expression, 3>;

  ir::Expression query(Asked kind, unsigned dimension, std::string_view name) {
    ir::Variable*& parameter = queries_[{kind, dimension}];
    if (parameter == nullptr) {
      parameter = program_.add_parameter(function_, formatted("{}_{}", name, dimension), word_);
      parameter->ambient = ir::RangeQuery{kind, dimension, true};
    }
    return ir::value_of(parameter);
  }
  ir::Expression thread(unsigned dimension) { return query(Asked::local_id, dimension, "thread"); }
  ir::Expression threads(unsigned dimension) {
    return query(Asked::local_size, dimension, "threads");
  }

  ir::Expression apply(ir::BinaryOp op, ir::Expression left, std::uint32_t right) {
    return ir::arithmetic(types_, op, std::move(left), ir::constant(word_, right));
  }
  ir::Expression scaled(ir::Expression value, std::uint32_t factor) {
    return factor == 1 ? std::move(value) : apply(ir::BinaryOp::multiply, std::move(value), factor);
  }
  ir::Expression sum(ir::Expression left, ir::Expression right) {
    return ir::arithmetic(types_, ir::BinaryOp::add, std::move(left), std::move(right));
  }
  ir::Expression product(ir::Expression left, ir::Expression right) {
    return ir::arithmetic(types_, ir::BinaryOp::multiply, std::move(left), std::move(right));
  }
  ir::Expression both(ir::Expression left, ir::Expression right) {
    return ir::node(ir::Binary{ir::BinaryOp::logical_and}, types_.scalar(Scalar::i32),
                    std::move(left), std::move(right));
  }
  ir::Expression named(const std::string& name, ir::Expression value, ir::Block& into) {
    ir::Variable* variable = program_.add_variable(name, value.type);
    into.push_back(ir::declare(variable, std::move(value)));
    return ir::value_of(variable);
  }

  ir::Expression run_distance() { return scaled(threads(0), work_.tile.width); }

  /// `stretch` counts what all of a group's threads cover at once in dimension 0.
  void add_tile(ir::Expression stretch, ir::Block& into) {
    const Tile tile = work_.tile;
    Ids first;
    const std::array extents{tile.width, tile.rows, 1U};
    for (unsigned d = 0; d < first.size(); ++d) {
      if (!work_.padded.at(d)) continue;
      ir::Expression group =
          d == 0 ? scaled(stretch, tile.runs) : query(Asked::group_id, d, "group");
      first.at(d) =
          named(formatted("first_{}", d),
                scaled(sum(product(std::move(group), threads(d)), thread(d)), extents.at(d)), into);
    }
    if (work_.together == nullptr) return into.push_back(run_one(first));

    Ids last = first;
    last[0] = sum(apply(ir::BinaryOp::add, first[0], tile.width - 1),
                  scaled(run_distance(), tile.runs - 1));
    if (work_.needs_whole_group) {
      last[0] = apply(ir::BinaryOp::subtract,
                      product(apply(ir::BinaryOp::add, std::move(stretch), 1), threads(0)), 1);
    }
    if (tile.rows > 1) last[1] = apply(ir::BinaryOp::add, first[1], tile.rows - 1);
    std::vector<ir::Expression> arguments = arguments_for(first);
    if (tile.runs > 1) arguments.push_back(run_distance());
    ir::Expression is_done = both(
        is_in_range(last),
        ir::convert(types_.scalar(Scalar::i32), ir::call(work_.together, std::move(arguments))));
    into.push_back({ir::If{ir::node(ir::Unary{ir::UnaryOp::logical_not}, types_.scalar(Scalar::i32),
                                    std::move(is_done)),
                           {one_by_one(first)}}});
  }

  ir::Statement one_by_one(Ids ids) {
    const Tile tile = work_.tile;
    ir::Variable* item = program_.add_variable("item", word_);
    const auto digit = [&](std::uint32_t unit, std::uint32_t count) {
      return apply(ir::BinaryOp::remainder, apply(ir::BinaryOp::divide, ir::value_of(item), unit),
                   count);
    };
    ir::Block body;
    ids[0] = named("id_0",
                   sum(sum(std::move(ids[0]), digit(1, tile.width)),
                       product(digit(tile.width, tile.runs), run_distance())),
                   body);
    if (tile.rows > 1)
      ids[1] = named("id_1", sum(std::move(ids[1]), digit(tile.columns(), tile.rows)), body);
    body.push_back(run_one(ids));
    ir::Statement loop = ir::count_up(types_, item, tile.items(), std::move(body));
    loop.as<ir::Loop>()->unroll = 1;
    return loop;
  }

  ir::Statement run_one(const Ids& ids) {
    return {ir::If{is_in_range(ids), {ir::evaluate(ir::call(work_.item, arguments_for(ids)))}}};
  }

  ir::Expression is_in_range(const Ids& ids) {
    const auto is_below_end = [&](unsigned d) {
      return ir::compare(types_, ir::BinaryOp::less, ids.at(d),
                         query(Asked::global_size, d, "global_size"));
    };
    ir::Expression all = is_below_end(0);
    for (const unsigned d : {1U, 2U}) {
      if (work_.padded.at(d)) all = both(std::move(all), is_below_end(d));
    }
    return all;
  }

  std::vector<ir::Expression> arguments_for(const Ids& ids) {
    std::vector<ir::Expression> arguments;
    for (const ir::Variable* parameter : work_.item->parameters) {
      const ir::RangeQuery* asked = parameter->range_query();
      ir::Expression value = asked == nullptr ? ir::value_of(passed_on_.at(parameter))
                             : asked->kind == Asked::global_id
                                 ? ids.at(asked->dimension)
                                 : query(asked->kind, asked->dimension, parameter->name);
      arguments.push_back(ir::convert(parameter->type, std::move(value)));
    }
    return arguments;
  }

  void add_barrier() {
    constexpr std::int64_t local_fence = 1;
    function_.synchronizes = true;
    function_.body.push_back(ir::evaluate(
        ir::builtin("barrier", types_.void_type(), ir::list(ir::constant(word_, local_fence)))));
  }

  /// The group's threads share the elements out among them.
  void for_each_counter(const Counters& counters, ir::Variable* position, ir::Statement work) {
    ir::Loop loop{.body = {std::move(work)}};
    loop.start.push_back(ir::declare(position, sum(thread(0), product(thread(1), threads(0)))));
    loop.condition = ir::compare(types_, ir::BinaryOp::less, ir::value_of(position),
                                 ir::constant(word_, static_cast<std::int64_t>(counters.count)));
    loop.step = ir::assign(ir::place_of(position),
                           sum(ir::value_of(position), product(threads(0), threads(1))));
    function_.body.push_back({std::move(loop)});
  }

  void clear(const Counters& counters) {
    ir::Variable* position = program_.add_variable("counter", word_);
    ir::Expression own =
        ir::index(ir::value_of(passed_on_.at(counters.copy)), ir::value_of(position));
    ir::Expression neutral = ir::constant(own.type, counters.neutral);
    for_each_counter(counters, position,
                     ir::evaluate(ir::assign(std::move(own), std::move(neutral))));
  }

  void merge(const Counters& counters) {
    ir::Variable* position = program_.add_variable("counter", word_);
    const ir::Expression own =
        ir::load(ir::index(ir::value_of(passed_on_.at(counters.copy)), ir::value_of(position)));
    ir::Expression shared =
        sum(ir::value_of(function_.parameters[counters.position]), ir::value_of(position));
    ir::Expression has_counted =
        ir::compare(types_, ir::BinaryOp::not_equal, own, ir::constant(own.type, counters.neutral));
    ir::Expression update = ir::builtin(counters.merge, own.type, ir::list(std::move(shared), own));
    for_each_counter(counters, position,
                     {ir::If{std::move(has_counted), {ir::evaluate(std::move(update))}}});
  }

  ir::Program& program_;
  ir::Types& types_;
  const ir::Type* word_;
  const ThreadWork& work_;
  ir::Function& function_;
  std::map<const ir::Variable*, ir::Variable*> passed_on_;
  std::map<std::pair<Asked, unsigned>, ir::Variable*> queries_;
};

}  // namespace

ir::Function& build_thread_function(ir::Program& program, const ThreadWork& work) {
  return ThreadBuilder{program, work}.build();
}

}  // namespace koine::compiler
