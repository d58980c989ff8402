#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/ir/expression.hpp"

namespace koine::compiler {

/// A number that is not known while compiling: an id, an argument, a loop's count, a loaded value.
enum class Symbol : std::uint32_t {};

/// A constant plus multiples of symbols. It is exact modulo the range of its integer type, so
/// nothing here assumes that arithmetic does not wrap.
struct Affine {
  using Terms = std::map<Symbol, std::uint64_t>;

  Terms terms;
  std::uint64_t constant = 0;

  bool is_constant() const { return terms.empty(); }
  auto operator<=>(const Affine&) const = default;
};

/// `left + factor * right`, in that many bits.
Affine add_multiple(Affine left, std::uint64_t factor, const Affine& right, unsigned bits);

/// The value of those bits in that type, extended by its sign.
std::int64_t extended(std::uint64_t bits, const ir::Type* type);

struct SymbolFacts {
  std::uint64_t multiple = 1;        ///< A power of two that divides it.
  std::optional<std::int64_t> most;  ///< It lies from 0 to this, which is below 2^32.
};

/// To ignore it is to reason as a C compiler does of `int`, which is not exact.
enum class Wrapping : std::uint8_t { respected, ignored };

/// Issues symbols, the same one for the same computation, and keeps what is known of each.
class Symbols {
 public:
  explicit Symbols(Wrapping wrapping = Wrapping::respected) : wrapping_{wrapping} {}

  Affine fresh(SymbolFacts facts = {});
  /// For what `fresh` has given.
  void note_most(const Affine& symbol, std::int64_t most);
  /// The largest power of two that is sure to divide the sum, up to a bound.
  std::uint64_t multiple_of(const Affine::Terms& terms) const;

  /// Both operands and the result have that type, but for a shift's count.
  Affine computed(ir::BinaryOp op, const Affine& left, const Affine& right, const ir::Type* type);
  /// From the type `from` to an integer of that many bits.
  Affine converted(const Affine& value, const ir::Type* from, unsigned bits);
  /// The result of any other operation without effects, whose operands have that type.
  Affine result_of(const std::string& operation, std::vector<Affine> operands, const ir::Type* type,
                   SymbolFacts facts = {});

 private:
  struct Interval {
    std::int64_t least = 0;
    std::int64_t most = 0;
  };

  std::uint64_t multiple_of(const Affine& value) const;
  /// Unset unless the sum is sure to fit in the type without wrapping.
  std::optional<Interval> interval_of(const Affine& value, const ir::Type* type) const;
  /// For a value that is not negative, or a division that rounds down.
  Affine divided(ir::BinaryOp op, const Affine& value, std::uint64_t divisor, const ir::Type* type);

  Wrapping wrapping_;
  std::vector<SymbolFacts> facts_;
  std::map<std::tuple<std::string, std::vector<Affine>, const ir::Type*>, Affine> results_;
};

}  // namespace koine::compiler
