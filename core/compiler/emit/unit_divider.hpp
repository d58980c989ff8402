#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/ir/program.hpp"
#include "module/module.hpp"

namespace koine::compiler {

/// Notes what each definition of the emitted text uses, and gives each entry point a code unit that
/// can be built apart from the rest.
class UnitDivider {
 public:
  /// Definitions come in the order of the text, which is after all that they use.
  void add(module::Piece piece) { pieces_.push_back(std::move(piece)); }
  void add(module::Piece piece, ir::Variable& table);
  void add(module::Piece piece, ir::Function& function);

  struct Division {
    std::vector<module::Piece> pieces;
    std::vector<std::vector<std::uint32_t>> units;  ///< Each is the pieces of its entry points.
    std::map<const ir::Function*, std::uint32_t> unit_of;
  };

  /// Each built unit has its own copy of a table. So entry points share a unit if they reach one
  /// whose address they could compare, or a large one.
  Division divide() &&;

 private:
  void note_uses(ir::Expression& root, module::Piece& user);

  std::vector<module::Piece> pieces_;
  std::unordered_map<const ir::Variable*, std::uint32_t> tables_;
  std::unordered_map<const ir::Function*, std::uint32_t> functions_;
  std::vector<const ir::Function*> entry_points_;
  /// For the piece of each of the user's tables: how often it is named other than to read it there.
  std::map<std::uint32_t, int> escapes_;
};

}  // namespace koine::compiler
