#pragma once

#include <optional>
#include <unordered_map>

#include "compiler/analysis/affine.hpp"
#include "compiler/analysis/behaviour.hpp"
#include "compiler/analysis/statement_facts.hpp"

namespace koine::compiler {

/// Where a memory access goes.
struct Address {
  const ir::Variable* parameter = nullptr;  ///< That it is based on; null if that is not known.
  Affine bytes;
  std::uint64_t alignment = 1;  ///< Of the terms of `bytes`, without its constant.

  std::int64_t offset() const { return static_cast<std::int64_t>(bytes.constant); }
};

/// A loop that runs a fixed number of times.
struct Trips {
  std::uint64_t count = 0;
  /// It runs either `count` times or not at all.
  bool may_be_skipped = false;
  /// The constant part of the counter's first value, and what each trip adds.
  std::int64_t first = 0;
  std::int64_t step = 1;
};

/// What is known of parameters' values. A pointer's counts bytes.
using KnownValues = std::unordered_map<const ir::Variable*, SymbolFacts>;

/// Follows a function's integers and pointers as affine functions of ids, arguments and loops'
/// counts. The function has no labels. Ask only about nodes that it had, and that have not moved.
class IndexAnalysis {
 public:
  IndexAnalysis(ir::Function& function, const KnownValues& known, Behaviours& behaviours,
                Wrapping wrapping = Wrapping::respected);

  /// Null if nothing is known, as for the next.
  const Address* address_of(const ir::Expression& place) const;
  const Trips* trips_of(const ir::Loop& loop) const;
  /// The bytes by which it plainly moves from one work-item to the next in dimension 0.
  std::uint64_t stride_of(const Address& address) const;
  /// Its terms, without that of the parameter that it is based on.
  Affine::Terms index_terms_of(const Address& address) const;

 private:
  using Strides = std::unordered_map<const ir::Variable*, std::uint64_t>;

  bool is_followed(const ir::Variable* variable) const;
  void forget(const VariableSet& variables);
  Affine current(const ir::Variable* variable);

  void walk(ir::Block& block);
  void walk(ir::Statement& statement);
  void walk_branch(ir::Statement& statement, ir::If& branch);
  void walk_loop(ir::Statement& statement, ir::Loop& loop);
  Strides strides_in(ir::Loop& loop);
  std::optional<Trips> count_trips(ir::Expression& condition, const Affine& first,
                                   std::uint64_t stride);

  /// For an expression of any kind; those below it are for ones without effects.
  Affine run(ir::Expression& root);
  Affine value_of(ir::Expression& value);
  Affine result_of(ir::BinaryOp op, const ir::Type* type, const Affine& left,
                   ir::Expression& right);
  Affine other_result(ir::Expression& value);
  std::optional<Affine> location_of(ir::Expression& place);
  void note_access(ir::Expression& place);

  Behaviours& behaviours_;
  VariableSet exposed_;
  Symbols symbols_;
  std::map<Symbol, const ir::Variable*> pointer_parameters_;
  std::vector<Symbol> first_ids_;  ///< The global and local ids of dimension 0.
  std::unordered_map<const ir::Variable*, Affine> values_;
  std::unordered_map<const ir::Expression*, Address> addresses_;
  std::unordered_map<const ir::Loop*, Trips> trips_;
};

/// What is known of a function's parameters, and of the memory behind them.
struct ParameterFacts {
  KnownValues values;
  VariableSet unshared;  ///< No other parameter reaches their memory.

  /// The two places, at these addresses, lie in different objects.
  bool are_apart(const ir::Expression& place, const Address* address, const ir::Expression& other,
                 const Address* other_address) const;
};

/// That of the parameter that the place is based on, if it is only generic by its type.
ir::Space space_of(const ir::Expression& place, const Address* address);

}  // namespace koine::compiler
