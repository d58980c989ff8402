#pragma once

#include <map>
#include <string>

#include "compiler/ir/program.hpp"
#include "module/module.hpp"

namespace koine::compiler {

/// Gives an entry point what the runtime knows, and notes in its description how that is passed.
class EntrySlots {
 public:
  using Source = module::Slot::Source;

  EntrySlots(ir::Program& program, ir::Function& function, const ir::Function& kernel,
             module::Variant& entry);

  bool is_whole() const { return entry_.requires_whole_range(); }
  bool is_child() const { return row_ != nullptr; }

  /// The one parameter for that slot.
  ir::Variable* parameter(module::Slot slot, const std::string& name, const ir::Type* type);
  /// Something that differs from region to region: a parameter, or a word of a child's row.
  ir::Expression of_region(module::Slot slot, const std::string& name, Scalar scalar);

  /// The word at this many bytes into a child's row.
  ir::Expression row_word(std::size_t offset) const;
  ir::Expression payload(const ir::Variable& ambient);
  /// Declares a child's row and payload. It comes last, since only then is a row's length known.
  void find_row(ir::Expression hardware_group, std::uint32_t payload_words);

 private:
  ir::Expression count(std::size_t words) const;

  ir::Program& program_;
  ir::Function& function_;
  module::Variant& entry_;
  std::map<std::pair<Source, std::uint32_t>, ir::Variable*> parameters_;
  ir::Variable* row_ = nullptr;
  ir::Variable* payload_ = nullptr;
};

}  // namespace koine::compiler
