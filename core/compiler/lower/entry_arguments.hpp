#pragma once

#include "compiler/lower/entry_slots.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

/// Turns an entry point's parameters into the user's arguments, and into pointers to memory.
class EntryArguments {
 public:
  EntryArguments(ir::Program& program, const ir::Function& kernel, const Target& target,
                 EntrySlots& slots);

  ir::Expression argument(const ir::Variable& declared, std::uint32_t position);
  /// One of Koine's own buffers.
  ir::Expression buffer(module::Slot::Source source, const ir::Variable& ambient);
  ir::Expression in_dynamic_block(const ir::Type* type, ir::Expression offset);

 private:
  ir::Expression bounds(const ir::Variable& declared);
  ir::Expression image(const ir::Variable& declared, std::uint32_t position);
  ir::Expression detail(module::Slot slot, std::size_t offset, const std::string& name,
                        const ir::Type* type);
  const ir::Type* passed_as(const ir::Type* type);
  ir::Expression bytes_after(const ir::Type* type, ir::Expression pointer, ir::Expression bytes);

  ir::Program& program_;
  ir::Types& types_;
  const Target& target_;
  EntrySlots& slots_;
  /// As parameters, offsets, sizes and shapes would be too many for a driver.
  bool has_details_in_buffer_;
};

}  // namespace koine::compiler
