#include "compiler/optimize/widen_accesses.hpp"

#include <algorithm>
#include <map>

#include "compiler/ir/build.hpp"
#include "compiler/optimize/neighbourhoods.hpp"

namespace koine::compiler {
namespace {

void join_loads(ir::Program& program, const WideWindow& window, ir::Block& block,
                std::vector<ir::Block>& before) {
  const NarrowAccess& first = window.members.front();
  ir::Expression wide = ir::load(window_place(program.types, window, first));
  ir::Variable* loaded = program.add_variable("wide", wide.type);
  before[first.position].push_back(
      ir::declare(loaded, std::move(wide), block[first.position].where));
  for (const NarrowAccess& member : window.members) {
    block[member.position].as<ir::Declare>()->value =
        unpacked_member(program.types, loaded, window, member);
  }
}

void join_stores(ir::Program& program, const WideWindow& window, ir::Block& block,
                 std::vector<ir::Block>& after) {
  const NarrowAccess& last = window.members.back();
  ir::Expression place = window_place(program.types, window, last);
  const std::vector<ir::Variable*> values = hold_back_stores(program, block, window.members);
  const ir::Location where = block[last.position].where;
  ir::Variable* wide = program.add_variable("wide", place.type);
  ir::Block& steps = after[last.position];
  steps.push_back(ir::declare(wide, packed_window(program.types, window, values), where));
  steps.push_back(ir::evaluate(ir::assign(std::move(place), ir::value_of(wide)), where));
}

/// A later load of the same number takes the first's value. Gives whether there was one.
bool share_loads(ir::Program& program, ir::Function& function, const ParameterFacts& known,
                 Behaviours& behaviours) {
  const StoreOwners no_owners;
  NeighbourhoodFinder finder{function, Direction::loads, known, no_owners, behaviours};
  bool has_shared = false;
  ir::for_each_block(function.body, [&](ir::Block& block) {
    std::map<std::size_t, std::vector<std::size_t>> repeats;  // By the first's position.
    for (const Neighbourhood& near : finder.find(block)) {
      std::map<std::pair<std::int64_t, const ir::Type*>, std::size_t> firsts;
      for (const NarrowAccess& load : near.members) {
        const auto [first, is_new] = firsts.try_emplace({load.offset, load.type}, load.position);
        if (!is_new) repeats[first->second].push_back(load.position);
      }
    }
    if (repeats.empty()) return;
    has_shared = true;
    std::vector<ir::Block> before(block.size());
    for (const auto& [first, others] : repeats) {
      std::optional<ir::Expression>& load = block[first].as<ir::Declare>()->value;
      ir::Variable* shared = program.add_variable("shared", load->type);
      before[first].push_back(ir::declare(shared, std::move(*load), block[first].where));
      load = ir::value_of(shared);
      for (const std::size_t other : others) block[other].as<ir::Declare>()->value = load;
    }
    insert_joined(block, std::move(before), Direction::loads);
  });
  return has_shared;
}

}  // namespace

Widening widen_accesses(ir::Program& program, ir::Function& function, const ParameterFacts& known,
                        const StoreOwners& owners, Behaviours& behaviours) {
  // First, since a shared index can make neighbours of the loads that use it.
  Widening done{.shares_loads = share_loads(program, function, known, behaviours)};
  for (const Direction direction : {Direction::loads, Direction::stores}) {
    const bool joins_stores = direction == Direction::stores;
    NeighbourhoodFinder finder{function, direction, known, owners, behaviours};
    ir::for_each_block(function.body, [&](ir::Block& block) {
      std::vector<WideWindow> windows;
      for (const Neighbourhood& near : finder.find(block)) {
        std::ranges::move(find_windows(near.members, near.address->alignment, joins_stores),
                          std::back_inserter(windows));
      }
      if (windows.empty()) return;
      done.is_wide = true;
      std::vector<ir::Block> added(block.size());
      for (const WideWindow& window : windows)
        (joins_stores ? join_stores : join_loads)(program, window, block, added);
      insert_joined(block, std::move(added), direction);
    });
  }
  return done;
}

}  // namespace koine::compiler
