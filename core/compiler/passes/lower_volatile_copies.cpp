#include "compiler/passes/lower_volatile_copies.hpp"

#include <algorithm>

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

/// A loop that copies in the widest pieces that the type's alignment allows, up to 64 bits.
ir::Statement copy_pieces(ir::Program& program, ir::Expression to, ir::Expression from) {
  ir::Types& types = program.types;
  const ir::Type* whole = to.type->element;
  const auto bytes = static_cast<unsigned>(std::min<std::uint64_t>(whole->alignment(), 8));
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
void define_volatile_copy(ir::Program& program, ir::Function& helper) {
  const bool stores = helper.parameters.size() == 2;
  ir::Variable* value =
      stores ? helper.parameters[1] : program.add_temporary(helper, "value", helper.result);
  ir::Expression from = ir::value_of(helper.parameters[0]);
  ir::Expression to = ir::address_of(program.types, ir::place_of(value));
  if (stores) std::swap(from, to);
  helper.body.push_back(copy_pieces(program, std::move(to), std::move(from)));
  helper.body.push_back(ir::return_value(ir::value_of(value)));
}

}  // namespace

void lower_volatile_copies(ir::Program& program, ir::Function& function) {
  ir::for_each_expression(function.body, [&](ir::Expression& copy) {
    if (!copy.type->is_vector() && !copy.type->is_record()) return;
    if (!(copy.is<ir::Load>() || copy.is<ir::Assign>()) || !ir::qualifiers_of(copy[0]).is_volatile)
      return;
    copy[0] = ir::address_of(program.types, copy.take(0));
    ir::Function* helper =
        program.helper(copy.is<ir::Load>() ? "load_volatile" : "store_volatile", copy.type,
                       ir::types_of(copy.operands),
                       [&](ir::Function& made) { define_volatile_copy(program, made); });
    copy.kind = ir::Call{helper};
  });
}

}  // namespace koine::compiler
