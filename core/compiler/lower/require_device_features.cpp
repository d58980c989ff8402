#include "compiler/lower/require_device_features.hpp"

#include <algorithm>
#include <array>

#include "compiler/analysis/builtin_facts.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"
#include "module/request.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

bool needs_wide_atomics(const ir::Expression& call) {
  const BuiltinFacts& facts = facts_of(call);
  return facts.uses_pipe || (facts.is_atomic && call[0].type->element->size() == 8);
}

bool is_one_of(const ir::Expression& value, std::initializer_list<std::uint64_t> constants) {
  const auto* literal = value.as<ir::Integer>();
  return literal != nullptr && std::ranges::count(constants, literal->bits) != 0;
}

bool is_local(const ir::Expression& pointer) {
  if (pointer.type->is_generic_pointer() && pointer.is<ir::Convert>()) return is_local(pointer[0]);
  return pointer.type->is_pointer() && pointer.type->pointee.space == ir::Space::local;
}

bool needs_device_fence(const ir::Expression& call) {
  constexpr std::uint64_t relaxed = 0;
  constexpr std::uint64_t of_work_item = 0, of_work_group = 1, of_sub_group = 4;
  const BuiltinFacts& facts = facts_of(call);
  if (facts.ordering != BuiltinFacts::Ordering::by_operands) return false;
  if (facts.is_atomic && is_local(call[0])) return false;

  const auto stated = std::span{call.operands}.subspan(facts.first_order);
  if (stated.empty()) return facts.is_atomic;
  const auto is_relaxed = [&](const ir::Expression& order) { return is_one_of(order, {relaxed}); };
  if (facts.order_count != 0 && std::ranges::all_of(stated.first(facts.order_count), is_relaxed))
    return false;
  return stated.size() == facts.order_count ||
         !is_one_of(stated.back(), {of_work_item, of_work_group, of_sub_group});
}

struct Need {
  std::string_view extension;
  bool (*is_of)(const ir::Expression& call);
  const char* guard;
  std::string_view description;
};

constexpr std::array needs{
    Need{module::wide_atomics, needs_wide_atomics, "koine_require_wide_atomics",
         "64-bit atomics, as pipes do too"},
    Need{module::device_fences, needs_device_fence, "koine_require_device_fence",
         "memory to be ordered between work-groups, unless it is given memory_order_relaxed or "
         "memory_scope_work_group"},
};

/// A helper that the compiler made has no place in the source, so its caller answers for it.
bool is_needed_by(const Need& need, const ir::Expression& call) {
  const auto* direct = call.as<ir::Call>();
  if (direct == nullptr || direct->callee->where) return need.is_of(call);
  bool is_needed = false;
  ir::for_each_expression(direct->callee->body,
                          [&](ir::Expression& inner) { is_needed |= is_needed_by(need, inner); });
  return is_needed;
}

}  // namespace

void require_device_features(ir::Program& program, ir::Function& function, Library& library,
                             const std::vector<std::string>& missing) {
  if (!function.where) return;
  for (const Need& need : needs) {
    const bool is_missing = std::ranges::count(missing, need.extension) != 0;
    if (!is_missing && !library.has_any(need.guard)) continue;
    bool is_needed = false;
    ir::for_each_expression(function.body, [&](ir::Expression& call) {
      if (!is_needed_by(need, call)) return;
      is_needed = true;
      if (!is_missing) return;
      program.refuse(
          call.where ? call.where : function.where,
          formatted("this device lacks {}: this call needs {}", need.extension, need.description));
    });
    if (!is_needed) continue;
    function.body.push_back(ir::evaluate(ir::builtin(need.guard, program.types.void_type(), {})));
    std::rotate(function.body.begin(), function.body.end() - 1, function.body.end());
  }
}

}  // namespace koine::compiler
