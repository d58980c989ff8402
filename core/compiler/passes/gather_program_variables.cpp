#include "compiler/passes/gather_program_variables.hpp"

#include <algorithm>

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

/// The buffer starts as zeros, so only the rest is stored, and no array is ever copied.
void store_parts(ir::Types& types, const ir::Expression& place, ir::Expression value,
                 ir::Block& into) {
  const auto* integer = value.as<ir::Integer>();
  if (value.is<ir::Zero>() || (integer != nullptr && integer->bits == 0)) return;
  const auto* aggregate = value.as<ir::Aggregate>();
  if (aggregate == nullptr)
    return into.push_back(ir::evaluate(ir::assign(place, std::move(value))));
  for (std::uint32_t i = 0; i < value.operands.size(); ++i) {
    const ir::Expression part =
        place.type->is_array()
            ? ir::index(ir::decay(types, place), ir::constant(types.scalar(Scalar::i32), i))
            : ir::member(place, aggregate->union_field + i);
    store_parts(types, part, value.take(i), into);
  }
}

bool is_program_variable(const ir::Variable* variable) {
  return variable != nullptr && variable->is_static &&
         variable->qualifiers.space == ir::Space::global;
}

}  // namespace

ir::Function* gather_program_variables(ir::Program& program, module::Module& module) {
  std::vector<ir::Function*> functions = ir::reachable(program);
  ir::Record* block = program.add_record({.name = "ProgramVariables"});
  std::map<const ir::Variable*, std::uint32_t> fields;
  ir::Block stores;
  for (ir::Variable* variable : ir::static_variables(functions)) {
    if (is_program_variable(variable)) {
      fields[variable] = static_cast<std::uint32_t>(block->fields.size());
      block->append({.name = variable->name,
                     .type = variable->type,
                     .alignment = variable->alignment,
                     .is_volatile = variable->qualifiers.is_volatile});
      store_parts(program.types, ir::place_of(variable), std::move(*variable->initializer), stores);
    } else if (ir::any_node(*variable->initializer, [](const ir::Expression& node) {
                 return is_program_variable(ir::variable_of(node));
               })) {
      program.refuse(variable->where,
                     formatted("'{}' holds the address of a 'global' variable, which is not known "
                               "until the program is loaded: make it 'global' too",
                               variable->name));
    }
  }
  if (fields.empty()) return nullptr;
  module.variables_size = std::max<std::uint64_t>(block->size, 1);

  ir::Function* initializer = nullptr;
  if (!stores.empty()) {
    initializer = &program.add_function({.name = "koine_initialize",
                                         .result = program.types.void_type(),
                                         .body = std::move(stores),
                                         .role = ir::Function::Role::entry_point});
    program.entry_points.push_back(initializer);
    functions.push_back(initializer);
  }
  ir::Variable* buffer =
      program.ambient(ir::Provided::program_variables, "variables",
                      program.types.pointer(program.types.record(block), {ir::Space::global}));
  for (ir::Function* function : functions) {
    ir::for_each_expression(function->body, [&](ir::Expression& expression) {
      const auto* reference = expression.as<ir::Reference>();
      if (reference == nullptr || !is_program_variable(reference->variable)) return;
      expression.become(
          ir::member(ir::dereference(ir::value_of(buffer)), fields.at(reference->variable)));
    });
  }
  return initializer;
}

}  // namespace koine::compiler
