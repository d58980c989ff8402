#include "compiler/analysis/builtin_accesses.hpp"

#include <algorithm>
#include <array>

#include "compiler/analysis/builtin_facts.hpp"
#include "compiler/ir/build.hpp"

namespace koine::compiler {
namespace {

using Reach = BuiltinFacts::Reach;

/// `vloadn(offset, p)` or `vstoren(data, offset, p)`
BuiltinAccess vector_access(ir::Types& types, const ir::Expression& call, bool is_aligned) {
  const ir::Type* word = types.scalar(Scalar::u64);
  const bool writes = call.type->is_void();
  const std::size_t pointer = call.operands.size() - 1;
  const unsigned lanes = (writes ? call[0].type : call.type)->lanes();
  return {pointer, writes,
          ir::arithmetic(types, ir::BinaryOp::multiply, ir::convert(word, call[pointer - 1]),
                         ir::constant(word, is_aligned && lanes == 3 ? 4 : lanes)),
          ir::constant(word, lanes)};
}

/// `async_work_group_copy(to, from, count, [stride,] event)`; the stride is the global side's.
BuiltinAccess copy_access(ir::Types& types, const ir::Expression& call, std::size_t pointer) {
  const ir::Type* word = types.scalar(Scalar::u64);
  ir::Expression count = ir::convert(word, call[2]);
  if (call.operands.size() == 5 && call[pointer].type->pointee.space != ir::Space::local) {
    const ir::Expression one = ir::constant(word, 1);
    ir::Expression last = ir::arithmetic(types, ir::BinaryOp::multiply,
                                         ir::arithmetic(types, ir::BinaryOp::subtract, count, one),
                                         ir::convert(word, call[3]));
    count = ir::conditional(count, ir::arithmetic(types, ir::BinaryOp::add, std::move(last), one),
                            ir::zero(word));
  }
  return {pointer, pointer == 0, ir::zero(word), std::move(count)};
}

}  // namespace

bool accesses_memory(const ir::Expression& call) {
  if (std::ranges::none_of(call.operands, &ir::Type::is_pointer, &ir::Expression::type))
    return false;
  if (const auto* own = call.as<ir::Call>()) return own->callee->origin == ir::Origin::koine;
  return facts_of(call).reach != Reach::nothing;
}

std::vector<BuiltinAccess> accesses_of(ir::Types& types, const ir::Expression& call) {
  const Reach reach = facts_of(call).reach;
  if (reach == Reach::vector || reach == Reach::aligned_vector)
    return {vector_access(types, call, reach == Reach::aligned_vector)};
  if (reach == Reach::group_copy) return {copy_access(types, call, 0), copy_access(types, call, 1)};

  const ir::Type* word = types.scalar(Scalar::u64);
  std::vector<BuiltinAccess> accesses;
  for (std::size_t i = 0; i < call.operands.size(); ++i) {
    if (!call[i].type->is_pointer()) continue;
    const bool writes = !call[i].type->pointee.is_const && reach != Reach::elements_read;
    accesses.push_back({i, writes, ir::zero(word),
                        reach == Reach::bytes ? call.operands.back() : ir::constant(word, 1)});
  }
  return accesses;
}

}  // namespace koine::compiler
