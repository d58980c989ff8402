#include "compiler/check/spans.hpp"

#include "compiler/ir/build.hpp"
#include "module/report.hpp"

namespace koine::compiler {

Spans::Spans(ir::Program& program) : types_{program.types}, word_{types_.scalar(Scalar::u64)} {
  ir::Record* record = program.add_record({.name = "Bounds"});
  record->append({"offset", word_});
  record->append({"size", word_});
  record->append({"object", types_.scalar(Scalar::u32)});
  record_type_ = types_.record(record);
}

ir::Expression Spans::record_of(Limits limits) const {
  Span& span = limits.object;
  return ir::node(ir::Aggregate{}, record_type_, std::move(span.offset), std::move(span.size),
                  std::move(span.object));
}

Span Spans::span_in(ir::Variable* bounds) {
  const auto field = [&](std::uint32_t i) { return ir::load(ir::member(ir::place_of(bounds), i)); };
  return {field(0), field(1), field(2)};
}

std::optional<std::uint64_t> Spans::known(const ir::Expression& value) {
  const auto* integer = value.as<ir::Integer>();
  return integer != nullptr ? std::optional{integer->bits} : std::nullopt;
}

ir::Expression Spans::number(std::uint64_t value) const {
  return ir::node(ir::Integer{value}, word_);
}

ir::Expression Spans::bytes_of(ir::Expression count, const ir::Type* element) const {
  count = ir::convert(word_, std::move(count));
  if (const auto known_count = known(count)) return number(*known_count * element->size());
  return ir::arithmetic(types_, ir::BinaryOp::multiply, std::move(count), number(element->size()));
}

ir::Expression Spans::apply(ir::BinaryOp op, ir::Expression left, ir::Expression right) const {
  const auto a = known(left), b = known(right);
  if (a && b) return number(op == ir::BinaryOp::add ? *a + *b : *a - *b);
  if (b == 0) return left;
  if (a == 0 && op == ir::BinaryOp::add) return right;
  return ir::arithmetic(types_, op, std::move(left), std::move(right));
}

void Spans::advance(Limits& limits, const ir::Expression& bytes, ir::BinaryOp op) const {
  limits.object.offset = apply(op, std::move(limits.object.offset), bytes);
  for (Span& span : limits.members) span.offset = apply(op, std::move(span.offset), bytes);
}

std::optional<ir::Expression> Spans::test(const Span& span, const ir::Expression& size) const {
  const auto bytes = known(size), offset = known(span.offset), room = known(span.size);
  if (room == module::unknown_size) return {};
  if (bytes && offset && room && *bytes <= *room && *offset <= *room - *bytes) return {};
  if (span.index) return is_element(span, *span.index);
  ir::Expression fits =
      ir::compare(types_, ir::BinaryOp::logical_and, at_most(size, span.size),
                  at_most(span.offset, apply(ir::BinaryOp::subtract, span.size, size)));
  if (bytes) return fits;
  return ir::compare(types_, ir::BinaryOp::logical_or, at_most(size, number(0)), std::move(fits));
}

/// One comparison, with something that no index changes.
ir::Expression Spans::is_element(const Span& span, const ir::Expression& index) const {
  ir::Expression count =
      ir::arithmetic(types_, ir::BinaryOp::divide, span.size, number(span.stride));
  const ir::Type* type = index.type->lane_bits() == 64 ? word_ : types_.scalar(Scalar::u32);
  if (type != word_) {
    const ir::Expression most = number(std::uint64_t{1} << 31);
    count = ir::convert(type, ir::conditional(at_most(count, most), count, most));
  }
  return ir::compare(types_, ir::BinaryOp::less, ir::convert(type, index), std::move(count));
}

ir::Expression Spans::at_most(ir::Expression left, ir::Expression right) const {
  return ir::compare(types_, ir::BinaryOp::less_equal, std::move(left), std::move(right));
}

}  // namespace koine::compiler
