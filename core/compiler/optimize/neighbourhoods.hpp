#pragma once

#include <list>

#include "compiler/optimize/tile_work_items.hpp"
#include "compiler/optimize/wide_window.hpp"

namespace koine::compiler {

enum class Direction : std::uint8_t { loads, stores };

/// Accesses to global memory whose addresses differ by constants, and that may all be made at once:
/// loads at the place of the first, and stores, which do not overlap, at the place of the last.
struct Neighbourhood {
  const Address* address = nullptr;  ///< The first's.
  std::vector<NarrowAccess> members;
  std::vector<NarrowAccess> stores_passed;  ///< By the loads that come after them.
};

/// Finds them in a straightened function. Use one for its loads and then another for its stores:
/// moved at once, a load could rise above where a store to its bytes has sunk.
class NeighbourhoodFinder {
 public:
  NeighbourhoodFinder(ir::Function& function, Direction direction, const ParameterFacts& known,
                      const StoreOwners& owners, Behaviours& behaviours);

  /// Among the block's own statements, which have not changed since the finder was made.
  std::vector<Neighbourhood> find(ir::Block& block);

 private:
  void visit(ir::Statement& statement, std::size_t position);
  bool is_apart(const Neighbourhood& open, const NarrowAccess& access,
                const Address* address) const;
  bool must_precede(const Neighbourhood& stores, const NarrowAccess& access,
                    const Address* address) const;
  void note_store(const NarrowAccess& store, const Address* address);
  void add(const NarrowAccess& access, const Address& address);
  void close_if(const std::function<bool(const Neighbourhood&)>& is_over);

  Direction direction_;
  const ParameterFacts& known_;
  const StoreOwners& owners_;
  Behaviours& behaviours_;
  IndexAnalysis indices_;
  std::list<Neighbourhood> open_;
  std::vector<Neighbourhood> closed_;
};

/// Puts `added[i]` in front of statement `i` for loads, and behind it for stores.
void insert_joined(ir::Block& block, std::vector<ir::Block> added, Direction direction);

/// Turns each store into the declaration of a variable with its value.
std::vector<ir::Variable*> hold_back_stores(ir::Program& program, ir::Block& block,
                                            std::span<const NarrowAccess> stores);

}  // namespace koine::compiler
