#include "compiler/optimize/count_in_local_memory.hpp"

#include <algorithm>
#include <array>

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/optimize/specialize_kernel.hpp"

namespace koine::compiler {
namespace {

struct CountingKind {
  std::string_view operation;
  std::string_view merge;
};

constexpr auto counting_kinds = std::to_array<CountingKind>({
    {"add", "add"},
    {"sub", "add"},
    {"inc", "add"},
    {"dec", "add"},
    {"and", "and"},
    {"or", "or"},
    {"xor", "xor"},
    {"min", "min"},
    {"max", "max"},
});

/// For `atomic_add`, `atom_add` and their kin.
const CountingKind* counting_kind_of(const ir::Expression& call) {
  const std::string* name = builtin_called_by(call);
  if (name == nullptr || !name->starts_with("atom")) return nullptr;
  const auto found =
      std::ranges::find(counting_kinds, std::string_view{*name}.substr(name->find('_') + 1),
                        &CountingKind::operation);
  return found != counting_kinds.end() ? &*found : nullptr;
}

std::int64_t neutral_of(std::string_view merge, const ir::Type* type) {
  if (merge == "and") return -1;
  if (merge == "min") return type->is_signed() ? INT32_MAX : UINT32_MAX;
  return merge == "max" && type->is_signed() ? INT32_MIN : 0;
}

/// The index in `&buffer[index]`, `buffer + index` or `buffer`.
std::optional<ir::Expression> index_into(const ir::Variable* buffer, const ir::Expression& pointer,
                                         ir::Types& types) {
  const auto is_buffer = [&](const ir::Expression& value) {
    return value.is<ir::Load>() && ir::variable_of(value) == buffer;
  };
  if (!pointer.type->is_pointer() || pointer.type->element != buffer->type->element)
    return std::nullopt;
  if (is_buffer(pointer)) return ir::zero(types.scalar(Scalar::i32));
  if (pointer.is<ir::Convert>()) return index_into(buffer, pointer[0], types);
  const auto* sum = pointer.as<ir::Binary>();
  if (sum != nullptr && sum->op == ir::BinaryOp::add && is_buffer(pointer[0])) return pointer[1];
  if (pointer.is<ir::AddressOf>() && pointer[0].is<ir::Index>() && is_buffer(pointer[0][0]))
    return pointer[0][1];
  return std::nullopt;
}

/// None unless they are all that the kernel does with the buffer, and all merge alike.
std::vector<ir::Statement*> updates_of(const ir::Variable* buffer, ir::Function& kernel,
                                       ir::Types& types) {
  std::vector<ir::Statement*> updates;
  std::set<std::string_view> merges;
  ir::for_each_statement(kernel.body, [&](ir::Statement& statement) {
    const ir::Expression* call = discarded_value(statement);
    const CountingKind* kind = call != nullptr ? counting_kind_of(*call) : nullptr;
    if (kind == nullptr || !index_into(buffer, (*call)[0], types)) return;
    updates.push_back(&statement);
    merges.insert(kind->merge);
  });
  std::size_t mentions = 0;
  ir::for_each_expression(kernel.body, [&](ir::Expression& node) {
    mentions += node.is<ir::Reference>() && ir::variable_of(node) == buffer ? 1 : 0;
  });
  if (mentions != updates.size() || merges.size() != 1) updates.clear();
  return updates;
}

ir::Variable* add_copy(ir::Program& program, ir::Function& kernel, const ir::Variable& buffer,
                       std::uint64_t count) {
  const ir::Type* element = buffer.type->element;
  ir::Variable* storage = program.add_variable({.name = buffer.name + "_of_group",
                                                .type = program.types.array(element, count),
                                                .qualifiers = {ir::Space::local}});
  ir::Variable* copy = program.add_parameter(kernel, storage->name,
                                             program.types.pointer(element, storage->qualifiers));
  copy->ambient = ir::LocalStorage{storage};
  return copy;
}

void redirect(ir::Statement& update, const ir::Variable* buffer, ir::Variable* copy,
              ir::Types& types) {
  ir::Expression& call = *discarded_value(update);
  const ir::Type* element = buffer->type->element;
  std::vector<ir::Expression> operands = ir::list(ir::arithmetic(
      types, ir::BinaryOp::add, ir::value_of(copy), index_into(buffer, call[0], types).value()));
  if (call.operands.size() > 1) operands.push_back(ir::convert(element, call.take(1)));
  const std::string name = "atomic_" + std::string{counting_kind_of(call)->operation};
  update = ir::evaluate(ir::builtin(name, element, std::move(operands)), update.where);
}

}  // namespace

std::vector<Counters> count_in_local_memory(ir::Program& program, ir::Function& kernel,
                                            std::span<const module::Fact> facts) {
  using Kind = module::Fact::Kind;
  std::vector<Counters> all;
  std::uint64_t room = module::largest_counters;
  for (std::uint32_t position = 0; position < kernel.parameters.size(); ++position) {
    const ir::Variable* buffer = kernel.parameters[position];
    const module::Fact* size = find_fact(facts, Kind::buffer_size, position);
    if (size == nullptr || size->value > room ||
        find_fact(facts, Kind::unshared, position) == nullptr) {
      continue;
    }
    const ir::Type* element = buffer->type->element;
    if (!element->is_scalar() || !element->is_integer() || element->lane_bits() != 32) continue;
    const std::vector<ir::Statement*> updates = updates_of(buffer, kernel, program.types);
    const std::uint64_t count = size->value / element->size();
    if (updates.empty() || count == 0) continue;

    const std::string_view merge = counting_kind_of(*discarded_value(*updates.front()))->merge;
    all.push_back({position, add_copy(program, kernel, *buffer, count), count,
                   "atomic_" + std::string{merge}, neutral_of(merge, element)});
    for (ir::Statement* update : updates) redirect(*update, buffer, all.back().copy, program.types);
    room -= size->value;
  }
  return all;
}

}  // namespace koine::compiler
