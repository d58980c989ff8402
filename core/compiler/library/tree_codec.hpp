#pragma once

// A library function as bytes. They are written and read by one build of Koine and never stored
// anywhere else, so they have no version and are trusted.

#include <map>
#include <string>
#include <string_view>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// The function may call others only as `ir::Builtin`s.
std::string encode_function(ir::Function& function);

/// Reads functions into a program, sharing the records and tables that they have in common.
class FunctionDecoder {
 public:
  explicit FunctionDecoder(ir::Program& program) : program_{program} {}

  ir::Function& decode(std::string_view bytes);

 private:
  friend class TreeReader;

  ir::Program& program_;

  std::map<std::string, ir::Variable*> tables_;  ///< By their encoding: names may repeat.
};

}  // namespace koine::compiler
