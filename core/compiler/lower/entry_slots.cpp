#include "compiler/lower/entry_slots.hpp"

#include <algorithm>

#include "compiler/ir/build.hpp"
#include "module/enqueue.hpp"

namespace koine::compiler {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint64_t);

}  // namespace

EntrySlots::EntrySlots(ir::Program& program, ir::Function& function, const ir::Function& kernel,
                       module::Variant& entry)
    : program_{program}, function_{function}, entry_{entry} {
  if (kernel.role != ir::Function::Role::child) return;
  ir::Types& types = program.types;
  row_ = program.add_variable("row",
                              types.pointer(types.scalar(Scalar::u64), {ir::Space::global, true}));
}

ir::Variable* EntrySlots::parameter(module::Slot slot, const std::string& name,
                                    const ir::Type* type) {
  ir::Variable*& parameter = parameters_[{slot.source, slot.index}];
  if (parameter == nullptr) {
    parameter = program_.add_parameter(function_, name, type);
    entry_.slots.push_back(slot);
  }
  return parameter;
}

ir::Expression EntrySlots::of_region(module::Slot slot, const std::string& name, Scalar scalar) {
  const ir::Type* type = program_.types.scalar(scalar);
  if (!is_child()) return ir::value_of(parameter(slot, name, type));
  const auto known = std::ranges::find_if(entry_.row, [&](module::Slot word) {
    return word.source == slot.source && word.index == slot.index;
  });
  const auto position = static_cast<std::size_t>(known - entry_.row.begin());
  if (known == entry_.row.end()) entry_.row.push_back(slot);
  return ir::convert(type, row_word(sizeof(module::ChildRow) + position * word_bytes));
}

ir::Expression EntrySlots::row_word(std::size_t offset) const {
  return ir::load(ir::index(ir::value_of(row_), count(offset / word_bytes)));
}

ir::Expression EntrySlots::payload(const ir::Variable& ambient) {
  payload_ = program_.add_variable(ambient.name, ambient.type);
  return ir::value_of(payload_);
}

void EntrySlots::find_row(ir::Expression hardware_group, std::uint32_t payload_words) {
  const std::size_t payload_start = sizeof(module::ChildRow) / word_bytes + entry_.row.size();
  ir::Expression table = ir::value_of(parameter({Source::child_table}, "table", row_->type));
  function_.body.push_back(
      ir::declare(row_, ir::builtin("koine_child_row", row_->type,
                                    ir::list(std::move(table), count(payload_start + payload_words),
                                             std::move(hardware_group)))));
  function_.body.push_back(ir::declare(
      payload_,
      ir::arithmetic(program_.types, ir::BinaryOp::add, ir::value_of(row_), count(payload_start))));
}

ir::Expression EntrySlots::count(std::size_t words) const {
  return ir::node(ir::Integer{words}, program_.types.scalar(Scalar::u32));
}

}  // namespace koine::compiler
