#include "compiler/lower/lower_volatile_copies.hpp"

#include <algorithm>

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

ir::Statement copy_pieces(ir::Program& program, ir::Expression to, ir::Expression from,
                          unsigned bytes) {
  ir::Types& types = program.types;
  const ir::Type* whole = to.type->element;
  const ir::Type* piece = types.scalar(ir::integer_scalar(8 * bytes, false));
  ir::Variable* counter = program.add_variable("i", types.scalar(Scalar::u32));
  const auto piece_of = [&](ir::Expression pointer) {
    const ir::Type* pieces = types.pointer(piece, {pointer.type->pointee.space, false, true});
    return ir::index(ir::convert(pieces, std::move(pointer)), ir::value_of(counter));
  };
  return ir::count_up(
      types, counter, whole->size() / bytes,
      {ir::evaluate(ir::assign(piece_of(std::move(to)), ir::load(piece_of(std::move(from)))))});
}

/// Takes an address, and for a store a value too.
void define_volatile_copy(ir::Program& program, ir::Function& helper, unsigned piece_bytes) {
  const bool stores = helper.parameters.size() == 2;
  ir::Variable* value =
      stores ? helper.parameters[1] : program.add_temporary(helper, "value", helper.result);
  ir::Expression from = ir::value_of(helper.parameters[0]);
  ir::Expression to = ir::address_of(program.types, ir::place_of(value));
  if (stores) std::swap(from, to);
  helper.body.push_back(copy_pieces(program, std::move(to), std::move(from), piece_bytes));
  helper.body.push_back(ir::return_value(ir::value_of(value)));
}

bool is_class(const ir::Type* type) { return type->is_vector() || type->is_record(); }

bool has_volatile_member(const ir::Type& type) {
  return type.is_record() && std::ranges::any_of(type.record->fields, &ir::Field::is_volatile);
}

/// A record that has such a member cannot be copied at all.
bool is_volatile_class(const ir::Field& field) {
  return field.is_volatile && is_class(field.type->innermost());
}

bool is_volatile_copy(const ir::Expression& node) {
  if (!is_class(node.type) || !ir::is_access(node)) return false;
  const ir::Qualifiers qualifiers = ir::qualifiers_of(node[0]);
  return qualifiers.is_volatile ||
         (qualifiers.space != ir::Space::private_ && node.type->holds(has_volatile_member));
}

/// In the widest pieces that the place's alignment allows, up to 64 bits.
void lower_copy(ir::Program& program, ir::Expression& copy) {
  const auto bytes = static_cast<unsigned>(std::min<std::uint64_t>(ir::alignment_of(copy[0]), 8));
  copy[0] = ir::address_of(program.types, copy.take(0));
  const std::string name =
      formatted("{}_volatile_by_{}", copy.is<ir::Load>() ? "load" : "store", bytes);
  copy.kind =
      ir::Call{program.helper(name, copy.type, ir::types_of(copy.operands),
                              [&](auto& made) { define_volatile_copy(program, made, bytes); })};
}

/// Reaches the member through a pointer to its record as `volatile`.
void qualify_record(ir::Types& types, ir::Expression& part) {
  ir::Expression& whole = ir::whole_object(part);
  ir::Qualifiers qualifiers = ir::qualifiers_of(whole);
  if (std::exchange(qualifiers.is_volatile, true)) return;
  const ir::Type* pointer = types.pointer(whole.type, qualifiers);
  whole = ir::dereference(ir::convert(pointer, ir::address_of(types, std::move(whole))));
}

}  // namespace

void lower_volatile_copies(ir::Program& program) {
  for (ir::Function* function : ir::reachable(program)) {
    ir::for_each_expression(function->body, [&](ir::Expression& node) {
      if (is_volatile_copy(node)) return lower_copy(program, node);
      const auto* part = node.as<ir::Member>();
      if (part != nullptr && ir::is_place(node) &&
          is_volatile_class(node[0].type->record->fields[part->field])) {
        qualify_record(program.types, node);
      }
    });
  }
  for (ir::Record& record : program.records) {
    for (ir::Field& field : record.fields) field.is_volatile &= !is_volatile_class(field);
  }
}

}  // namespace koine::compiler
