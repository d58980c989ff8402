#include "compiler/ir/move_pointers.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler::ir {
namespace {

struct PointerMove {
  Types& types;
  Space from;
  Space to;

  const Type* moved(const Type* type) const {
    if (type->is_array()) return types.array(moved(type->element), type->count);
    if (!type->is_pointer()) return type;
    Qualifiers pointee = type->pointee;
    if (pointee.space == from) pointee.space = to;
    return types.pointer(moved(type->element), pointee);
  }

  void retype(Expression& node, bool is_indexed = false) const {
    for (Expression& operand : node.operands) retype(operand, node.is<Index>());
    const Type* wanted = node.type = moved(node.type);
    if (auto* update = node.as<Update>()) update->computed_in = moved(update->computed_in);
    if (!node.is<AddressOf>() && !node.is<Decay>()) return;
    node.type = types.moved_to(wanted, qualifiers_of(node[0]).space);
    if (!is_indexed) node = convert(wanted, std::move(node));
  }
};

}  // namespace

void move_pointers(Program& program, const std::vector<Function*>& functions, Space from,
                   Space to) {
  const PointerMove move{program.types, from, to};
  for (Record& record : program.records) {
    for (Field& field : record.fields) field.type = move.moved(field.type);
  }
  for (Variable* variable : static_variables(functions)) {
    variable->type = move.moved(variable->type);
    move.retype(*variable->initializer);
  }
  for (Function* function : functions) {
    function->result = move.moved(function->result);
    for_each_variable(*function,
                      [&](Variable* variable) { variable->type = move.moved(variable->type); });
    for_each_root(function->body, [&](Expression& root) { move.retype(root); });
  }
}

}  // namespace koine::compiler::ir
