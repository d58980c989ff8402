// Random chains of integer operations are followed for neighbouring values of one symbol, and what
// the forms claim is checked against the host's arithmetic.

#include "compiler/analysis/affine.hpp"

#include <array>
#include <random>

#include "support/checks.hpp"

namespace koine::compiler {
namespace {

std::uint64_t wrapped_to(const ir::Type* type, std::uint64_t bits) {
  return type->lane_bits() == 64 ? bits : bits & ((std::uint64_t{1} << type->lane_bits()) - 1);
}

/// `amount` is positive and small.
std::uint64_t on_host(ir::BinaryOp op, std::uint64_t bits, std::int64_t amount,
                      const ir::Type* type) {
  const std::int64_t value = extended(bits, type);
  const auto other = static_cast<std::uint64_t>(amount);
  const bool is_signed = type->is_signed();
  switch (op) {
    case ir::BinaryOp::add: return bits + other;
    case ir::BinaryOp::subtract: return bits - other;
    case ir::BinaryOp::multiply: return bits * other;
    case ir::BinaryOp::divide: return is_signed ? value / amount : bits / other;
    case ir::BinaryOp::remainder: return is_signed ? value % amount : bits % other;
    case ir::BinaryOp::shift_left: return bits << amount % type->lane_bits();
    case ir::BinaryOp::shift_right:
      return is_signed ? value >> amount % type->lane_bits() : bits >> amount % type->lane_bits();
    default: return bits & other;
  }
}

TEST_CASE("affine forms claim only what is true, also where arithmetic wraps") {
  using enum ir::BinaryOp;
  constexpr std::array operators{add,       subtract,   multiply,    divide,
                                 remainder, shift_left, shift_right, bit_and};
  constexpr std::array<std::int64_t, 12> amounts{1, 2, 3, 4, 7, 15, 16, 24, 96, 255, 4096, 1 << 28};
  ir::Types types;
  const std::array widths{types.scalar(Scalar::i32), types.scalar(Scalar::u32),
                          types.scalar(Scalar::i64), types.scalar(Scalar::u64)};
  std::mt19937_64 random{16};  // NOLINT(*-random-generator-seed, cert-msc*)
  int related = 0;
  for (int chain = 0; chain < 3000; ++chain) {
    Symbols symbols;
    const std::uint64_t multiple = std::uint64_t{1} << random() % 6;
    const std::uint64_t first = (random() >> (32 + random() % 32)) / multiple * multiple;
    const bool is_bounded = random() % 2 == 0;
    const Affine id = symbols.fresh(
        {multiple, is_bounded ? std::optional{static_cast<std::int64_t>(first)} : std::nullopt});
    const ir::Type* type = widths[1];
    std::array<std::pair<Affine, std::uint64_t>, 8> items;
    for (std::uint64_t k = 0; k < items.size(); ++k)
      items.at(k) = {{id.terms, k}, wrapped_to(type, first + k)};

    for (int step = 0; step < 5; ++step) {
      const ir::Type* next = widths.at(random() % widths.size());
      const ir::BinaryOp op = operators.at(random() % operators.size());
      const std::int64_t amount = amounts.at(random() % amounts.size());
      for (auto& [form, bits] : items) {
        form = symbols.computed(op, symbols.converted(form, type, next->lane_bits()),
                                {.constant = static_cast<std::uint64_t>(amount)}, next);
        const std::uint64_t converted = wrapped_to(next, extended(bits, type));
        bits = wrapped_to(next, on_host(op, converted, amount, next));
      }
      type = next;
      const auto& [form, bits] = items.front();
      const std::uint64_t symbolic = wrapped_to(type, bits - form.constant);
      REQUIRE(symbolic % symbols.multiple_of(form.terms) == 0);
      REQUIRE((!form.is_constant() || symbolic == 0));
      for (const auto& [other, other_bits] : std::span{items}.subspan(1)) {
        if (other.terms != form.terms) continue;
        ++related;
        REQUIRE(wrapped_to(type, other_bits - other.constant) == symbolic);
      }
    }
  }
  CHECK(related > 10000);
}

}  // namespace
}  // namespace koine::compiler
