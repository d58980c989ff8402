#pragma once

#include <map>
#include <string>

#include "compiler/ir/program.hpp"
#include "compiler/options.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

struct Emitted {
  module::CodeUnit::Format format = module::CodeUnit::Format::opencl_c;
  std::string text;
  std::map<const ir::Function*, std::string> symbols;  ///< Of the entry points.
};

/// Spells a lowered program in the target's language.
Emitted emit(const ir::Program& program, const Target& target, const Options& options);

}  // namespace koine::compiler
