#pragma once

#include <array>

#include "compiler/lower/entry_slots.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

/// Answers the work-item functions for one entry point, from the hardware's ids and the slots.
class EntryRange {
 public:
  EntryRange(ir::Program& program, ir::Function& function, const module::Variant& entry,
             const Target& target, EntrySlots& slots);

  ir::Expression answer(ir::RangeQuery query);

  /// Of a whole range: the variable with the global id of the thread's first work-item. Its others
  /// have the same local id in the following groups.
  ir::Variable* first_global_id(unsigned dimension);
  /// The hardware's own number for the group, among those of all children.
  ir::Expression hardware_group();

 private:
  ir::Expression in_region(ir::RangeQuery query);
  ir::Expression in_whole_range(ir::RangeQuery query);
  ir::Expression from_slot(module::Slot::Source source, unsigned dimension, std::string_view name,
                           Scalar scalar);
  ir::Expression hardware(std::string_view counter, std::string_view query, unsigned dimension);
  ir::Expression thread(unsigned dimension);
  ir::Expression threads(unsigned dimension);
  ir::Expression group(unsigned dimension);
  ir::Expression groups(unsigned dimension);
  bool may_be_folded() const;
  ir::Expression rows();
  ir::Expression unfolded(ir::BinaryOp op, ir::Expression folded, ir::Expression plain);
  ir::Expression apply(ir::BinaryOp op, ir::Expression left, ir::Expression right);

  ir::Program& program_;
  ir::Types& types_;
  ir::Function& function_;
  const module::Variant& entry_;
  const Target& target_;
  EntrySlots& slots_;
  std::array<ir::Variable*, 3> global_ids_{};
};

}  // namespace koine::compiler
