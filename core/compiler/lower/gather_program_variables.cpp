#include "compiler/lower/gather_program_variables.hpp"

#include <algorithm>

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

/// The buffer starts as zeros. Numbers become data, since a vendor's compiler takes minutes over
/// thousands of stores; only the rest, such as addresses, becomes code.
class InitialValues {
 public:
  InitialValues(ir::Types& types, module::Module& module)
      : types_{types}, runs_{module.initial_bytes} {}

  ir::Block stores;

  /// Offsets only grow from one call to the next.
  void add(const ir::Expression& place, std::uint64_t offset, ir::Expression value) {
    if (value.is<ir::Zero>() || add_number(offset, value)) return;
    const auto* aggregate = value.as<ir::Aggregate>();
    if (aggregate == nullptr)
      return stores.push_back(ir::evaluate(ir::assign(place, std::move(value))));
    for (std::uint32_t i = 0; i < value.operands.size(); ++i) {
      if (place.type->is_array()) {
        add(ir::index(ir::decay(types_, place), ir::constant(types_.scalar(Scalar::i32), i)),
            offset + i * place.type->element->size(), value.take(i));
      } else {
        const std::uint32_t field = aggregate->union_field + i;
        add(ir::member(place, field), offset + place.type->record->fields[field].offset,
            value.take(i));
      }
    }
  }

 private:
  bool add_number(std::uint64_t offset, const ir::Expression& value) {
    constexpr std::uint64_t longest_gap = 4096;
    if (!value.type->is_number()) return false;
    const std::optional<std::string> bytes = ir::bytes_of(value);
    if (!bytes) return false;
    if (bytes->find_first_not_of('\0') == std::string::npos) return true;
    if (runs_.empty() || offset > runs_.back().offset + runs_.back().bytes.size() + longest_gap)
      runs_.push_back({offset});
    runs_.back().bytes.resize(offset - runs_.back().offset);
    runs_.back().bytes += *bytes;
    return true;
  }

  ir::Types& types_;
  std::vector<module::InitialBytes>& runs_;
};

/// Many stores as calls of short functions, which are added to `functions`. A vendor's compiler
/// takes time with the square of a function's length.
ir::Block in_parts(ir::Program& program, ir::Block stores, std::vector<ir::Function*>& functions) {
  constexpr std::size_t most_stores = 128;
  if (stores.size() <= most_stores) return stores;
  ir::Block calls;
  for (std::size_t i = 0; i < stores.size(); ++i) {
    if (i % most_stores == 0) {
      functions.push_back(&program.add_function({.name = "koine_initialize_part",
                                                 .result = program.types.void_type(),
                                                 .inlining = ir::Function::Inlining::never}));
      calls.push_back(ir::evaluate(ir::call(functions.back(), {})));
    }
    functions.back()->body.push_back(std::move(stores[i]));
  }
  return calls;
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
  InitialValues values{program.types, module};
  for (ir::Variable* variable : ir::static_variables(functions)) {
    if (!is_program_variable(variable)) continue;
    fields[variable] = static_cast<std::uint32_t>(block->fields.size());
    block->append({.name = variable->name,
                   .type = variable->type,
                   .alignment = variable->alignment,
                   .is_volatile = variable->qualifiers.is_volatile});
    values.add(ir::place_of(variable), block->fields.back().offset,
               std::move(*variable->initializer));
  }
  if (fields.empty()) return nullptr;
  module.variables_size = std::max<std::uint64_t>(block->size, 1);

  ir::Function* initializer = nullptr;
  if (!values.stores.empty()) {
    initializer =
        &program.add_function({.name = "koine_initialize",
                               .result = program.types.void_type(),
                               .body = in_parts(program, std::move(values.stores), functions),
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
