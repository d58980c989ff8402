#include "compiler/optimize/unroll_loops.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

constexpr std::uint64_t short_loop = 16;

class Unroller {
 public:
  Unroller(ir::Program& program, ir::Function& function, Unrolling limits,
           const ParameterFacts& known, Behaviours& behaviours)
      : program_{program},
        limits_{limits},
        behaviours_{behaviours},
        indices_{function, known.values, behaviours} {}

  /// The blocks within it have had their turn.
  void unroll(ir::Block& block) {
    if (std::ranges::none_of(block, &ir::Statement::is<ir::Loop>)) return;
    ir::Block result;
    for (ir::Statement& statement : block) {
      std::optional<ir::Block> copies = unrolled(statement);
      if (!copies) {
        result.push_back(std::move(statement));
        continue;
      }
      std::ranges::move(*copies, std::back_inserter(result));
    }
    block = std::move(result);
  }

 private:
  std::optional<ir::Block> unrolled(ir::Statement& statement) {
    auto* loop = statement.as<ir::Loop>();
    const Trips* trips = loop != nullptr ? indices_.trips_of(*loop) : nullptr;
    if (trips == nullptr || loop->unroll.value_or(0) != 0 ||
        find_statement<ir::Loop>(loop->body) != nullptr) {
      return std::nullopt;
    }
    const Behaviour behaviour = behaviours_.within(loop->body);
    if (behaviour.communicates || !behaviour.touches_memory()) return std::nullopt;

    const std::uint64_t room = limits_.most_nodes / (node_count(loop->body) + 1);
    const std::uint64_t side_by_side =
        std::bit_floor(std::min<std::uint64_t>(room / 2, limits_.most_trips));
    ir::Block copies;
    if (trips->count <= std::min(room, std::max(short_loop, side_by_side))) {
      add_trips(*loop, trips->count, copies);
    } else if (side_by_side > 1 && trips->count >= 2 * side_by_side) {
      add_shorter_loop(*loop, *trips, side_by_side, statement.where, copies);
    } else {
      return std::nullopt;
    }
    if (!trips->may_be_skipped) return copies;
    return ir::Block{{ir::If{std::move(*loop->condition), std::move(copies)}, statement.where}};
  }

  /// The first trips go singly, until the counter is likely to give aligned addresses.
  void add_shorter_loop(ir::Loop& loop, const Trips& trips, std::uint64_t side_by_side,
                        ir::Location where, ir::Block& into) {
    const std::uint64_t before =
        trips.step == 1 ? static_cast<std::uint64_t>(-trips.first) % side_by_side : 0;
    add_trips(loop, before, into);
    ir::Block body;
    add_trips(loop, side_by_side, body);
    ir::Variable* round = program_.add_variable("round", program_.types.scalar(Scalar::u32));
    ir::Statement rounds =
        ir::count_up(program_.types, round, (trips.count - before) / side_by_side, std::move(body));
    into.push_back(std::move(std::exchange(rounds.as<ir::Loop>()->start, {}).front()));
    into.push_back({std::move(rounds.kind), where});
    add_trips(loop, (trips.count - before) % side_by_side, into);
  }

  void add_trips(const ir::Loop& loop, std::uint64_t count, ir::Block& into) {
    for (std::uint64_t trip = 0; trip < count; ++trip) {
      ir::Block copy = loop.body;
      ir::Renaming renaming;
      ir::for_each_statement(copy, [&](ir::Statement& statement) {
        if (const auto* declared = statement.as<ir::Declare>())
          renaming[declared->variable] = program_.add_variable(*declared->variable);
      });
      ir::rename(copy, renaming);
      std::ranges::move(copy, std::back_inserter(into));
      if (loop.step) add_steps(*loop.step, into);
    }
  }

  static void add_steps(const ir::Expression& step, ir::Block& into) {
    if (!step.is<ir::Sequence>()) return into.push_back(ir::evaluate(step));
    for (const ir::Expression& part : step.operands) add_steps(part, into);
  }

  ir::Program& program_;
  Unrolling limits_;
  Behaviours& behaviours_;
  IndexAnalysis indices_;
};

}  // namespace

void unroll_loops(ir::Program& program, ir::Function& function, Unrolling limits,
                  const ParameterFacts& known, Behaviours& behaviours) {
  Unroller unroller{program, function, limits, known, behaviours};
  ir::for_each_block(function.body, [&](ir::Block& block) { unroller.unroll(block); });
}

}  // namespace koine::compiler
