#include "compiler/optimize/neighbourhoods.hpp"

#include <algorithm>
#include <utility>

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/optimize/straighten.hpp"

namespace koine::compiler {
namespace {

/// Each access is compared with all the open ones.
constexpr std::size_t most_open_neighbourhoods = 128;

bool is_joinable(const ir::Expression& place, const Address* address) {
  const ir::Type* type = place.type;
  if (address == nullptr || !type->is_number() || type->is(Scalar::boolean) || type->is_half() ||
      type->lanes() == 3) {
    return false;
  }
  const ir::Space space = space_of(place, address);
  return (space == ir::Space::global || space == ir::Space::constant) &&
         address->alignment >= type->size() && address->bytes.constant % type->size() == 0 &&
         ir::alignment_of(place) == type->alignment();
}

bool is_near(const Neighbourhood& open, const Address* address) {
  return address != nullptr && address->bytes.terms == open.address->bytes.terms;
}

}  // namespace

NeighbourhoodFinder::NeighbourhoodFinder(ir::Function& function, Direction direction,
                                         const ParameterFacts& known, const StoreOwners& owners,
                                         Behaviours& behaviours)
    : direction_{direction},
      known_{known},
      owners_{owners},
      behaviours_{behaviours},
      indices_{function, known.values, behaviours} {}

std::vector<Neighbourhood> NeighbourhoodFinder::find(ir::Block& block) {
  for (std::size_t position = 0; position < block.size(); ++position)
    visit(block[position], position);
  close_if([](const Neighbourhood&) { return true; });
  return std::exchange(closed_, {});
}

void NeighbourhoodFinder::visit(ir::Statement& statement, std::size_t position) {
  const bool joins_stores = direction_ == Direction::stores;
  ir::Expression* stored = stored_place(statement);
  ir::Expression* place = stored != nullptr ? stored : loaded_place(statement);
  const Behaviour behaviour = behaviours_.within(statement);
  if (place == nullptr || behaviour.communicates || !behaviours_.is_pure(*place) ||
      behaviours_.within(*place).reads) {
    if (exits_of(statement).any() ||
        (joins_stores ? behaviour.touches_memory() : behaviour.has_effect())) {
      close_if([](const Neighbourhood&) { return true; });
    }
    return;
  }
  const Address* address = indices_.address_of(*place);
  const NarrowAccess access{position, place, address != nullptr ? address->offset() : 0};
  if (joins_stores) {
    close_if([&](const Neighbourhood& open) { return must_precede(open, access, address); });
  } else if (stored != nullptr) {
    note_store(access, address);
  }
  if (joins_stores == (stored != nullptr) && is_joinable(*place, address)) add(access, *address);
}

bool NeighbourhoodFinder::is_apart(const Neighbourhood& open, const NarrowAccess& access,
                                   const Address* address) const {
  return known_.are_apart(*open.members.front().place, open.address, *access.place, address);
}

bool NeighbourhoodFinder::must_precede(const Neighbourhood& stores, const NarrowAccess& access,
                                       const Address* address) const {
  if (is_apart(stores, access, address)) return false;
  const bool is_at_known_distance = is_near(stores, address);
  const auto owner = owners_.find(access.place);
  return std::ranges::any_of(stores.members, [&](const NarrowAccess& store) {
    if (is_at_known_distance) return store.overlaps(access);
    const auto other = owners_.find(store.place);
    return owner == owners_.end() || other == owners_.end() || owner->second == other->second;
  });
}

void NeighbourhoodFinder::note_store(const NarrowAccess& store, const Address* address) {
  close_if([&](const Neighbourhood& open) {
    return !is_near(open, address) && !is_apart(open, store, address);
  });
  for (Neighbourhood& open : open_) {
    if (is_near(open, address)) open.stores_passed.push_back(store);
  }
}

void NeighbourhoodFinder::add(const NarrowAccess& access, const Address& address) {
  const auto is_for_it = [&](const Neighbourhood& open) { return is_near(open, &address); };
  const auto overlaps = [&](const NarrowAccess& store) { return store.overlaps(access); };
  close_if([&](const Neighbourhood& open) {
    return (is_for_it(open) && std::ranges::any_of(open.stores_passed, overlaps)) ||
           (open_.size() > most_open_neighbourhoods && &open == &open_.front());
  });
  const auto found = std::ranges::find_if(open_, is_for_it);
  (found != open_.end() ? *found : open_.emplace_back(Neighbourhood{&address}))
      .members.push_back(access);
}

void NeighbourhoodFinder::close_if(const std::function<bool(const Neighbourhood&)>& is_over) {
  for (auto open = open_.begin(); open != open_.end();) {
    if (!is_over(*open)) {
      ++open;
      continue;
    }
    if (open->members.size() > 1) closed_.push_back(std::move(*open));
    open = open_.erase(open);
  }
}

void insert_joined(ir::Block& block, std::vector<ir::Block> added, Direction direction) {
  ir::Block result;
  for (std::size_t position = 0; position < block.size(); ++position) {
    ir::Block& here = added[position];
    here.insert(direction == Direction::stores ? here.begin() : here.end(),
                std::move(block[position]));
    std::ranges::move(here, std::back_inserter(result));
  }
  block = std::move(result);
}

std::vector<ir::Variable*> hold_back_stores(ir::Program& program, ir::Block& block,
                                            std::span<const NarrowAccess> stores) {
  std::vector<ir::Variable*> values;
  values.reserve(stores.size());
  for (const NarrowAccess& store : stores) {
    ir::Statement& statement = block[store.position];
    ir::Expression value = statement.as<ir::Evaluate>()->value.take(1);
    values.push_back(program.add_variable("stored", value.type));
    statement = ir::declare(values.back(), std::move(value), statement.where);
  }
  return values;
}

}  // namespace koine::compiler
