#pragma once

#include <optional>
#include <vector>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// Where something lies in an object. The expressions have no effects.
struct Span {
  ir::Expression offset, size, object;
  /// Set while this lies within element `index` of an array of `stride`-byte elements that fills
  /// the object, which allows a cheaper test.
  std::optional<ir::Expression> index;
  std::uint64_t stride = 0;
};

/// What an access through a pointer or to a place must stay within.
struct Limits {
  Span object;
  /// The arrays in structs that the expression has named on its way.
  std::vector<Span> members;
};

/// The arithmetic of bounds: `ulong` bytes that wrap as addresses do, folded where they are known.
class Spans {
 public:
  explicit Spans(ir::Program& program);

  /// `Bounds`, the struct that holds a span's first three members.
  const ir::Type* record_type() const { return record_type_; }
  ir::Expression record_of(Limits limits) const;
  static Span span_in(ir::Variable* bounds);

  static std::optional<std::uint64_t> known(const ir::Expression& value);
  ir::Expression number(std::uint64_t value) const;
  ir::Expression bytes_of(ir::Expression count, const ir::Type* element) const;
  /// Adds or subtracts, as does the next.
  ir::Expression apply(ir::BinaryOp op, ir::Expression left, ir::Expression right) const;
  void advance(Limits& limits, const ir::Expression& bytes,
               ir::BinaryOp op = ir::BinaryOp::add) const;

  /// True only if `size` bytes there lie within the object; it may be false although they do.
  /// Unset if there is no need to ask.
  std::optional<ir::Expression> test(const Span& span, const ir::Expression& size) const;

 private:
  ir::Expression is_element(const Span& span, const ir::Expression& index) const;
  ir::Expression at_most(ir::Expression left, ir::Expression right) const;

  ir::Types& types_;
  const ir::Type* word_;
  const ir::Type* record_type_;
};

}  // namespace koine::compiler
