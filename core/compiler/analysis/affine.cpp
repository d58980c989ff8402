#include "compiler/analysis/affine.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

constexpr std::uint64_t largest_multiple = 1 << 14;

std::uint64_t low_bits(std::uint64_t value, unsigned bits) {
  return value << (64 - bits) >> (64 - bits);
}

/// The largest power of two that divides it.
std::uint64_t power_in(std::uint64_t value) {
  value |= largest_multiple;
  return value & (~value + 1);
}

/// As a difference, whatever the sign of a type of that many bits.
std::int64_t signed_value(std::uint64_t value, unsigned bits) {
  return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

/// Only where neither operand is negative, so that the type's sign does not matter.
std::optional<std::uint64_t> folded_constants(ir::BinaryOp op, std::int64_t left,
                                              std::int64_t right, unsigned bits) {
  if (left < 0 || right < 0) return std::nullopt;
  switch (op) {
    case ir::BinaryOp::divide: return right != 0 ? std::optional{left / right} : std::nullopt;
    case ir::BinaryOp::remainder: return right != 0 ? std::optional{left % right} : std::nullopt;
    case ir::BinaryOp::shift_right: return left >> (right % bits);
    case ir::BinaryOp::bit_and: return left & right;
    case ir::BinaryOp::bit_or: return left | right;
    default: return std::nullopt;
  }
}

}  // namespace

Affine add_multiple(Affine left, std::uint64_t factor, const Affine& right, unsigned bits) {
  for (const auto& [symbol, coefficient] : right.terms) left.terms[symbol] += factor * coefficient;
  for (auto& [symbol, coefficient] : left.terms) coefficient = low_bits(coefficient, bits);
  std::erase_if(left.terms, [](const auto& term) { return term.second == 0; });
  left.constant = low_bits(left.constant + factor * right.constant, bits);
  return left;
}

std::int64_t extended(std::uint64_t bits, const ir::Type* type) {
  return type->is_signed() ? signed_value(bits, type->lane_bits())
                           : static_cast<std::int64_t>(low_bits(bits, type->lane_bits()));
}

Affine Symbols::fresh(SymbolFacts facts) {
  facts.multiple = std::min(facts.multiple, largest_multiple);
  facts_.push_back(facts);
  return {{{static_cast<Symbol>(facts_.size() - 1), 1}}};
}

void Symbols::note_most(const Affine& symbol, std::int64_t most) {
  facts_[static_cast<std::size_t>(symbol.terms.begin()->first)].most = most;
}

std::uint64_t Symbols::multiple_of(const Affine::Terms& terms) const {
  std::uint64_t multiple = largest_multiple;
  for (const auto& [symbol, coefficient] : terms) {
    multiple = std::min(multiple,
                        power_in(coefficient) * facts_[static_cast<std::size_t>(symbol)].multiple);
  }
  return multiple;
}

std::uint64_t Symbols::multiple_of(const Affine& value) const {
  return std::min(multiple_of(value.terms), power_in(value.constant));
}

std::optional<Symbols::Interval> Symbols::interval_of(const Affine& value,
                                                      const ir::Type* type) const {
  const unsigned bits = type->lane_bits();
  // Within these, no sum below can overflow.
  const std::int64_t end = std::int64_t{1} << (std::min(bits, 32U) - (type->is_signed() ? 1 : 0));
  const std::int64_t first = type->is_signed() ? -end : 0;
  constexpr std::int64_t largest_factor = 1 << 30;
  const std::int64_t constant = signed_value(value.constant, bits);
  Interval all{constant, constant};
  for (const auto& [symbol, coefficient] : value.terms) {
    const std::optional<std::int64_t> most = facts_[static_cast<std::size_t>(symbol)].most;
    const std::int64_t factor = signed_value(coefficient, bits);
    if (!most || factor > largest_factor || factor < -largest_factor || all.least < first ||
        all.most >= end) {
      return std::nullopt;
    }
    (factor < 0 ? all.least : all.most) += factor * *most;
  }
  return all.least >= first && all.most < end ? std::optional{all} : std::nullopt;
}

Affine Symbols::result_of(const std::string& operation, std::vector<Affine> operands,
                          const ir::Type* type, SymbolFacts facts) {
  const auto [known, is_new] = results_.try_emplace({operation, std::move(operands), type});
  if (is_new) known->second = fresh(facts);
  return known->second;
}

Affine Symbols::computed(ir::BinaryOp op, const Affine& left, const Affine& right,
                         const ir::Type* type) {
  using Op = ir::BinaryOp;
  const unsigned bits = type->lane_bits();
  if (op == Op::add) return add_multiple(left, 1, right, bits);
  if (op == Op::subtract) return add_multiple(left, UINT64_MAX, right, bits);
  if (op == Op::multiply && left.is_constant()) return add_multiple({}, left.constant, right, bits);
  if (right.is_constant()) {
    const std::uint64_t power = std::uint64_t{1} << (right.constant % bits);
    if (op == Op::multiply) return add_multiple({}, right.constant, left, bits);
    if (op == Op::shift_left) return add_multiple({}, power, left, bits);
    const std::int64_t amount = extended(right.constant, type);
    if (left.is_constant()) {
      if (const auto value = folded_constants(op, extended(left.constant, type), amount, bits))
        return {.constant = *value};
    } else if (op == Op::shift_right && power <= INT32_MAX) {
      return divided(Op::divide, left, power, type);
    } else if (amount > 0 && amount < INT32_MAX) {
      if (op == Op::bit_and && std::has_single_bit(right.constant + 1))
        return divided(Op::remainder, left, right.constant + 1, type);
      const auto interval = interval_of(left, type);
      if ((op == Op::divide || op == Op::remainder) &&
          (!type->is_signed() || (interval && interval->least >= 0))) {
        return divided(op, left, right.constant, type);
      }
    }
  }
  const std::uint64_t multiple = op == Op::multiply ? multiple_of(left) * multiple_of(right)
                                 : op == Op::bit_and
                                     ? std::max(multiple_of(left), multiple_of(right))
                                     : 1;
  return result_of(formatted("operator {}", static_cast<int>(op)), {left, right}, type, {multiple});
}

/// Neighbours that lie between the same two multiples of a power of two stay related, if that power
/// divides the divisor or the divisor divides it.
Affine Symbols::divided(ir::BinaryOp op, const Affine& value, std::uint64_t divisor,
                        const ir::Type* type) {
  const std::uint64_t multiple = multiple_of(value.terms);
  const bool divides_terms = multiple % divisor == 0;
  const std::uint64_t step = divides_terms ? multiple : std::min(multiple, power_in(divisor));
  const std::uint64_t beyond = value.constant % step;
  const Affine start{value.terms, value.constant - beyond};
  if (op == ir::BinaryOp::remainder) {
    if (divides_terms) return {.constant = beyond % divisor};
    const SymbolFacts facts{step, static_cast<std::int64_t>(divisor - step)};
    return {result_of("modulo", {start, {.constant = divisor}}, type, facts).terms, beyond};
  }
  SymbolFacts facts{divides_terms ? multiple / divisor : 1};
  if (const auto interval = interval_of(start, type); interval && interval->least >= 0)
    facts.most = interval->most / static_cast<std::int64_t>(divisor);
  return {result_of("floor", {start, {.constant = divisor}}, type, facts).terms, beyond / divisor};
}

/// Widening is linear only if the narrow value has not wrapped. But it cannot wrap between two
/// multiples of a power of two, so values that lie between the same two stay related anyway.
Affine Symbols::converted(const Affine& value, const ir::Type* from, unsigned bits) {
  const unsigned narrow = from->lane_bits();
  if (bits <= narrow) return add_multiple({}, 1, value, bits);
  if (value.is_constant())
    return {.constant = low_bits(static_cast<std::uint64_t>(extended(value.constant, from)), bits)};
  if (wrapping_ == Wrapping::ignored || interval_of(value, from)) {
    Affine wide = value;
    for (auto& [symbol, coefficient] : wide.terms)
      coefficient = static_cast<std::uint64_t>(signed_value(coefficient, narrow));
    wide.constant = static_cast<std::uint64_t>(signed_value(wide.constant, narrow));
    return add_multiple({}, 1, wide, bits);
  }
  const std::uint64_t multiple =
      std::min(multiple_of(value.terms), std::uint64_t{1} << (narrow - 1));
  const std::uint64_t beyond = value.constant % multiple;
  const Affine start{value.terms, value.constant - beyond};
  return {result_of(formatted("to {} bits", bits), {start}, from, {multiple}).terms, beyond};
}

}  // namespace koine::compiler
