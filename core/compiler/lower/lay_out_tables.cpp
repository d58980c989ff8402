#include "compiler/lower/lay_out_tables.hpp"

#include <cmath>
#include <cstring>

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

bool is_3_vector(const ir::Type& type) { return type.lanes() == 3; }

ir::Expression words_of(ir::Types& types, const std::string& bytes, std::uint64_t alignment) {
  const auto size = static_cast<unsigned>(std::min<std::uint64_t>(alignment, 4));
  const ir::Type* word = types.scalar(ir::integer_scalar(8 * size, false));
  ir::Expression words = ir::node(ir::Aggregate{}, types.array(word, bytes.size() / size));
  // The zeros at the end go without saying.
  const std::size_t end = bytes.find_last_not_of('\0') + 1;
  for (std::size_t offset = 0; offset < end; offset += size) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[offset], size);
    words.operands.push_back(ir::node(ir::Integer{bits}, word));
  }
  return words;
}

/// Makes the table a union of its words and its value.
void lay_out(ir::Program& program, ir::Variable& table, const std::string& bytes) {
  ir::Expression words = words_of(program.types, bytes, table.type->alignment());
  ir::Record* both = program.add_record({.name = "Table", .is_union = true});
  both->append({.name = "words", .type = words.type});
  both->append({.name = "value", .type = table.type});
  table.type = program.types.record(both);
  table.initializer = ir::node(ir::Aggregate{}, table.type, std::move(words));
}

ir::Expression* first_3_vector(ir::Expression& initializer) {
  if (is_3_vector(*initializer.type)) return &initializer;
  if (!initializer.is<ir::Aggregate>() || !initializer.type->holds(is_3_vector)) return nullptr;
  for (ir::Expression& part : initializer.operands) {
    if (ir::Expression* found = first_3_vector(part)) return found;
  }
  return nullptr;
}

}  // namespace

bool is_awkward_table(const ir::Variable& table) {
  return table.type->holds([](const ir::Type& type) {
    return is_3_vector(type) || (type.is_record() && type.record->is_union);
  }) || ir::any_node(*table.initializer, [](const ir::Expression& node) {
           return node.is<ir::Real>() && !std::isfinite(node.as<ir::Real>()->value);
         });
}

void lay_out_tables(ir::Program& program) {
  const std::vector<ir::Function*> functions = ir::reachable(program);
  const std::vector<ir::Variable*> statics = ir::static_variables(functions);
  for (ir::Variable* table : statics) {
    if (table->qualifiers.space != ir::Space::constant || !is_awkward_table(*table)) continue;
    if (const auto bytes = ir::bytes_of(*table->initializer)) lay_out(program, *table, *bytes);
  }
  const ir::ExpressionVisitor name_value = [](ir::Expression& node) {
    const auto* reference = node.as<ir::Reference>();
    if (reference != nullptr && reference->variable->type != node.type)
      node.become(ir::member(ir::place_of(reference->variable), 1));
  };
  for (ir::Variable* table : statics) ir::for_each_expression(*table->initializer, name_value);
  for (ir::Function* function : functions) ir::for_each_expression(function->body, name_value);
}

void hide_3_vector_initializers(ir::Program& program, ir::Function& function) {
  ir::for_each_expression(function.body, [&](ir::Expression& node) {
    ir::Expression* vector = node.is<ir::Aggregate>() ? first_3_vector(node) : nullptr;
    if (vector == nullptr || vector->is<ir::Call>() || vector->is<ir::Load>()) return;
    ir::Function* same =
        program.helper("same", vector->type, {vector->type}, [](ir::Function& made) {
          made.body.push_back(ir::return_value(ir::value_of(made.parameters[0])));
        });
    *vector = ir::call(same, ir::list(std::move(*vector)));
  });
}

}  // namespace koine::compiler
