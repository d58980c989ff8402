#include "compiler/optimize/stage_rows.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "compiler/analysis/id_dependence.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/optimize/neighbourhoods.hpp"
#include "module/specialization.hpp"
#include "module/staging.hpp"

namespace koine::compiler {
namespace {

constexpr auto vector_bytes = static_cast<std::int64_t>(module::widest_access);
/// Two sectors of a cache line.
constexpr std::int64_t shortest_staged_length = 4;

/// Stretches without gaps, as long as the stage allows, of the accesses that are whole vectors.
std::vector<WideWindow> row_pieces(const Neighbourhood& near) {
  std::set<std::int64_t> offsets;
  for (const NarrowAccess& access : near.members) {
    if (access.size() == vector_bytes) offsets.insert(access.offset);
  }
  std::vector<WideWindow> pieces;
  while (!offsets.empty()) {
    WideWindow piece{*offsets.begin()};
    std::int64_t length = 1;
    while (length < module::staged_length && offsets.contains(piece.offset + length * vector_bytes))
      ++length;
    length = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(length)));
    piece.size = length * vector_bytes;
    offsets.erase(offsets.begin(), offsets.lower_bound(piece.offset + piece.size));
    if (length < shortest_staged_length) continue;
    std::ranges::copy_if(near.members, std::back_inserter(piece.members),
                         [&](const NarrowAccess& access) {
                           return access.size() == vector_bytes && access.offset >= piece.offset &&
                                  access.offset < piece.offset + piece.size;
                         });
    pieces.push_back(std::move(piece));
  }
  return pieces;
}

class RowStager {
 public:
  RowStager(ir::Program& program, ir::Function& function, Behaviours& behaviours)
      : program_{program},
        types_{program.types},
        word_{types_.scalar(Scalar::u32)},
        parameters_{function.parameters},
        stage_{function.parameters.end()[-2]},
        thread_{function.parameters.back()},
        dependence_{function, {.x = true}, behaviours} {}

  bool has_staged = false;

  /// The blocks that all of a group go through together, inner ones first.
  void for_each_common_block(ir::Block& block, const ir::BlockVisitor& visit) const {
    for (ir::Statement& statement : block) {
      if (!dependence_.is_common(statement)) continue;
      ir::for_each_child(
          statement, [](ir::Expression&) {},
          [&](ir::Block& inner) { for_each_common_block(inner, visit); });
    }
    visit(block);
  }

  void stage(ir::Block& block, NeighbourhoodFinder& finder, Direction direction) {
    std::vector<ir::Block> added(block.size());
    for (const Neighbourhood& near : finder.find(block)) {
      const ir::Variable* buffer = near.address->parameter;
      if (buffer == nullptr || buffer->type->pointee.space != ir::Space::global ||
          dependence_.of(buffer).any() || !dependence_.of(*near.members.front().place).any()) {
        continue;
      }
      for (const WideWindow& piece : row_pieces(near)) {
        has_staged = true;
        direction == Direction::loads ? stage_loads(piece, buffer, block, added)
                                      : stage_stores(piece, buffer, block, added);
      }
    }
    insert_joined(block, std::move(added), direction);
  }

  /// If one work-item leaves the main path, all do. False if one could leave in another way.
  bool agree_on_exits(ir::Block& block) {
    for (ir::Statement& statement : block) {
      if (!exits_of(statement).returns || statement.is<ir::Return>() ||
          dependence_.is_common(statement)) {
        continue;
      }
      auto* exit = statement.as<ir::If>();
      if (exit == nullptr || exit->then.size() != 1 || !exit->then[0].is<ir::Return>() ||
          !exit->otherwise.empty()) {
        return false;
      }
      const ir::Type* truth = types_.scalar(Scalar::i32);
      exit->condition =
          ir::builtin("koine_any_row", truth,
                      ir::list(ir::value_of(stage_), ir::value_of(thread_),
                               ir::convert(truth, ir::convert(types_.scalar(Scalar::boolean),
                                                              std::move(exit->condition)))));
    }
    return true;
  }

 private:
  void stage_loads(const WideWindow& piece, const ir::Variable* buffer, ir::Block& block,
                   std::vector<ir::Block>& before) {
    const NarrowAccess& first = piece.members.front();
    ir::Block& steps = before[first.position];
    steps.push_back(move_rows("koine_load_rows", piece, first, buffer));
    for (const NarrowAccess& member : piece.members) {
      ir::Variable* loaded = program_.add_variable("staged", stage_->type->element);
      steps.push_back(ir::declare(loaded, ir::load(own_vector(piece, member))));
      ir::Expression value = ir::reinterpret(member.type, ir::value_of(loaded));
      block[member.position].as<ir::Declare>()->value = std::move(value);
    }
  }

  void stage_stores(const WideWindow& piece, const ir::Variable* buffer, ir::Block& block,
                    std::vector<ir::Block>& after) {
    const NarrowAccess& last = piece.members.back();
    ir::Statement store = move_rows("koine_store_rows", piece, last, buffer);
    const std::vector<ir::Variable*> values = hold_back_stores(program_, block, piece.members);
    ir::Block& steps = after[last.position];
    for (std::size_t i = 0; i < values.size(); ++i) {
      steps.push_back(ir::evaluate(
          ir::assign(own_vector(piece, piece.members[i]),
                     ir::reinterpret(stage_->type->element, ir::value_of(values[i])))));
    }
    steps.push_back(std::move(store));
  }

  ir::Expression own_vector(const WideWindow& piece, const NarrowAccess& member) const {
    ir::Expression row = ir::arithmetic(types_, ir::BinaryOp::multiply, ir::value_of(thread_),
                                        ir::constant(word_, module::staging_pitch));
    return ir::index(
        ir::value_of(stage_),
        ir::arithmetic(types_, ir::BinaryOp::add, std::move(row),
                       ir::constant(word_, (member.offset - piece.offset) / vector_bytes)));
  }

  ir::Statement move_rows(const char* function, const WideWindow& piece, const NarrowAccess& member,
                          const ir::Variable* buffer) const {
    const ir::Type* bytes = types_.pointer(types_.scalar(Scalar::u8), {ir::Space::global});
    const ir::Type* distance = types_.scalar(Scalar::i64);
    const ir::Expression base =
        ir::convert(bytes, ir::value_of(*std::ranges::find(parameters_, buffer)));
    ir::Expression start =
        ir::arithmetic(types_, ir::BinaryOp::subtract,
                       ir::node(ir::Binary{ir::BinaryOp::subtract}, distance,
                                ir::convert(bytes, ir::address_of(types_, *member.place)), base),
                       ir::constant(distance, member.offset - piece.offset));
    return ir::evaluate(
        ir::builtin(function, types_.void_type(),
                    ir::list(ir::value_of(stage_), ir::value_of(thread_), base, std::move(start),
                             ir::constant(word_, piece.size / vector_bytes))));
  }

  ir::Program& program_;
  ir::Types& types_;
  const ir::Type* word_;
  const std::vector<ir::Variable*>& parameters_;
  ir::Variable* stage_;
  ir::Variable* thread_;
  /// Of the function as it was, since it cannot tell that each thread has its own part of the
  /// stage.
  IdDependence dependence_;
};

}  // namespace

void add_stage(ir::Program& program, ir::Function& kernel) {
  const ir::Type* vector = program.types.number(Scalar::u32, 4);
  constexpr std::uint64_t length = std::uint64_t{module::staging_threads} * module::staging_pitch;
  ir::Variable* storage = program.add_variable({.name = "stage",
                                                .type = program.types.array(vector, length),
                                                .qualifiers = {ir::Space::local}});
  program.add_parameter(kernel, "stage", program.types.pointer(vector, storage->qualifiers))
      ->ambient = ir::LocalStorage{storage};
  program.add_parameter(kernel, "thread", vector->element)->ambient =
      ir::RangeQuery{ir::RangeQuery::Kind::local_id, 0, true};
}

bool stage_rows(ir::Program& program, ir::Function& function, const ParameterFacts& known,
                Behaviours& behaviours) {
  RowStager stager{program, function, behaviours};
  const StoreOwners no_owners;
  for (const Direction direction : {Direction::loads, Direction::stores}) {
    NeighbourhoodFinder finder{function, direction, known, no_owners, behaviours};
    stager.for_each_common_block(function.body,
                                 [&](ir::Block& block) { stager.stage(block, finder, direction); });
  }
  bool agrees = stager.has_staged;
  stager.for_each_common_block(
      function.body, [&](ir::Block& block) { agrees = agrees && stager.agree_on_exits(block); });
  function.synchronizes = true;
  return agrees;
}

}  // namespace koine::compiler
