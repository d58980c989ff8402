#pragma once

#include <map>
#include <string>

#include "compiler/ir/program.hpp"
#include "compiler/options.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

struct Emitted {
  struct EntryPoint {
    std::string symbol;
    std::uint32_t unit = 0;
  };

  std::vector<module::Piece> pieces;
  std::vector<module::CodeUnit> units;  ///< At least one.
  std::map<const ir::Function*, EntryPoint> entry_points;
};

/// Spells a lowered program in the target's language.
Emitted emit(const ir::Program& program, const Target& target, const Options& options);

}  // namespace koine::compiler
