#include "compiler/analysis/index_analysis.hpp"

#include <algorithm>

#include "compiler/analysis/effects.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

constexpr unsigned pointer_bits = 64;
constexpr std::int64_t most_trips = 1 << 24;

bool is_countable(const ir::Type* type) {
  return type->is_scalar() && type->is_integer() && !type->is(Scalar::boolean);
}

unsigned bits_in(const ir::Type* type) {
  return type->is_pointer() ? pointer_bits : type->lane_bits();
}

/// What `x += 3`, `--x` and their kin add to a variable, in bytes for a pointer.
std::optional<std::uint64_t> amount_added_by(const ir::Expression& effect) {
  const auto* update = effect.as<ir::Update>();
  if (update == nullptr || !effect[0].is<ir::Reference>() || !effect[1].is<ir::Integer>() ||
      !is_countable(effect[1].type) ||
      (update->op != ir::BinaryOp::add && update->op != ir::BinaryOp::subtract)) {
    return std::nullopt;
  }
  const std::uint64_t amount = effect[1].as<ir::Integer>()->bits *
                               (effect.type->is_pointer() ? effect.type->element->size() : 1);
  return update->op == ir::BinaryOp::add ? amount : ~amount + 1;
}

/// The variable on the left of a loop's comparison.
const ir::Variable* compared_variable(const ir::Expression& condition) {
  if (!condition.is<ir::Binary>() || !is_countable(condition[0].type)) return nullptr;
  const ir::Expression& left = condition[0].is<ir::Convert>() ? condition[0][0] : condition[0];
  return left.is<ir::Load>() && is_countable(left.type) ? ir::variable_of(left) : nullptr;
}

/// How often `counter op bound` holds, if the bound lies `distance` beyond the first value.
std::optional<std::int64_t> trips_until(ir::BinaryOp op, std::int64_t distance, std::int64_t step) {
  const bool rises = op == ir::BinaryOp::less || op == ir::BinaryOp::less_equal;
  const bool falls = op == ir::BinaryOp::greater || op == ir::BinaryOp::greater_equal;
  const bool nears_bound = (rises && step > 0) || (falls && step < 0);
  if (!nears_bound) return std::nullopt;
  const bool is_inclusive = op == ir::BinaryOp::less_equal || op == ir::BinaryOp::greater_equal;
  const std::int64_t span = (rises ? distance : -distance) + (is_inclusive ? 1 : 0);
  return span <= 0 ? 0 : (span - 1) / std::abs(step) + 1;
}

bool is_modest(std::int64_t value) { return value > -most_trips && value < most_trips; }

bool fits_in(const ir::Type* type, std::int64_t value) {
  return (value >= 0 || type->is_signed()) &&
         extended(static_cast<std::uint64_t>(value), type) == value;
}

}  // namespace

IndexAnalysis::IndexAnalysis(ir::Function& function, const KnownValues& known,
                             Behaviours& behaviours, Wrapping wrapping)
    : behaviours_{behaviours}, exposed_{EffectAnalysis::exposed_in(function)}, symbols_{wrapping} {
  for (const ir::Variable* parameter : function.parameters) {
    const auto facts = known.find(parameter);
    const Affine& value = values_[parameter] =
        symbols_.fresh(facts != known.end() ? facts->second : SymbolFacts{});
    if (parameter->type->is_pointer() && !parameter->ambient)
      pointer_parameters_[value.terms.begin()->first] = parameter;
    if (parameter->is_id(0)) first_ids_.push_back(value.terms.begin()->first);
  }
  walk(function.body);
}

const Address* IndexAnalysis::address_of(const ir::Expression& place) const {
  const auto found = addresses_.find(&place);
  return found != addresses_.end() ? &found->second : nullptr;
}

const Trips* IndexAnalysis::trips_of(const ir::Loop& loop) const {
  const auto found = trips_.find(&loop);
  return found != trips_.end() ? &found->second : nullptr;
}

std::uint64_t IndexAnalysis::stride_of(const Address& address) const {
  std::uint64_t stride = 0;
  for (const Symbol id : first_ids_) {
    if (const auto term = address.bytes.terms.find(id); term != address.bytes.terms.end())
      stride += term->second;
  }
  return stride;
}

Affine::Terms IndexAnalysis::index_terms_of(const Address& address) const {
  Affine::Terms terms = address.bytes.terms;
  std::erase_if(terms, [&](const auto& term) { return pointer_parameters_.contains(term.first); });
  return terms;
}

bool IndexAnalysis::is_followed(const ir::Variable* variable) const {
  return variable != nullptr && (is_countable(variable->type) || variable->type->is_pointer()) &&
         !variable->is_static && !variable->qualifiers.is_volatile && !exposed_.contains(variable);
}

void IndexAnalysis::forget(const VariableSet& variables) {
  for (const ir::Variable* variable : variables) values_.erase(variable);
}

Affine IndexAnalysis::current(const ir::Variable* variable) {
  if (!is_followed(variable)) return symbols_.fresh();
  const auto [value, is_new] = values_.try_emplace(variable);
  if (is_new) value->second = symbols_.fresh();
  return value->second;
}

void IndexAnalysis::walk(ir::Block& block) {
  for (ir::Statement& statement : block) walk(statement);
}

void IndexAnalysis::walk(ir::Statement& statement) {
  if (auto* declared = statement.as<ir::Declare>(); declared != nullptr && declared->value) {
    Affine value = run(*declared->value);
    values_[declared->variable] = std::move(value);
  } else if (auto* evaluation = statement.as<ir::Evaluate>()) {
    run(evaluation->value);
  } else if (auto* scope = statement.as<ir::Block>()) {
    walk(*scope);
  } else if (auto* branch = statement.as<ir::If>()) {
    walk_branch(statement, *branch);
  } else if (auto* loop = statement.as<ir::Loop>()) {
    walk_loop(statement, *loop);
  } else {
    forget(variables_set_by(statement));
  }
}

void IndexAnalysis::walk_branch(ir::Statement& statement, ir::If& branch) {
  run(branch.condition);
  const VariableSet changed = variables_set_by(statement);
  std::vector<std::pair<const ir::Variable*, Affine>> before;
  before.reserve(changed.size());
  for (const ir::Variable* variable : changed) before.emplace_back(variable, current(variable));
  walk(branch.then);
  for (auto& [variable, value] : before) values_[variable] = std::move(value);
  walk(branch.otherwise);
  forget(changed);
}

void IndexAnalysis::walk_loop(ir::Statement& statement, ir::Loop& loop) {
  walk(loop.start);
  const VariableSet changed = variables_set_by(statement);
  const Strides strides = strides_in(loop);
  std::unordered_map<const ir::Variable*, Affine> first;
  for (const auto& [variable, stride] : strides) first[variable] = current(variable);
  const auto after_some_trips = [&] {
    forget(changed);
    Affine trips = symbols_.fresh();
    for (const auto& [variable, stride] : strides)
      values_[variable] = add_multiple(first[variable], stride, trips, bits_in(variable->type));
    return trips;
  };

  const Affine trips_before = after_some_trips();
  if (loop.condition && loop.form != ir::Loop::Form::do_while) {
    run(*loop.condition);
    const auto counter = strides.find(compared_variable(*loop.condition));
    if (counter != strides.end() && behaviours_.is_pure(*loop.condition)) {
      if (const auto trips = count_trips(*loop.condition, first[counter->first], counter->second))
        trips_[&loop] = *trips;
    }
  }
  const Trips* trips = trips_of(loop);
  const auto count = static_cast<std::int64_t>(trips != nullptr ? trips->count : 0);
  if (count > 0) symbols_.note_most(trips_before, count - 1);
  walk(loop.body);
  const Affine all_trips = after_some_trips();
  if (count > 0) symbols_.note_most(all_trips, count);
}

/// The variables to which every trip adds the same amount, with that amount.
IndexAnalysis::Strides IndexAnalysis::strides_in(ir::Loop& loop) {
  if (exits_of(loop.body).any()) return {};
  Strides strides;
  VariableSet irregular = loop.condition ? variables_set_by(*loop.condition) : VariableSet{};
  const std::function<void(ir::Expression&)> add_effect = [&](ir::Expression& effect) {
    if (effect.is<ir::Sequence>()) {
      std::ranges::for_each(effect.operands, add_effect);
    } else if (const auto amount = amount_added_by(effect)) {
      strides[ir::variable_of(effect[0])] += *amount;
    } else {
      irregular.merge(variables_set_by(effect));
    }
  };
  for (ir::Statement& statement : loop.body) {
    auto* evaluation = statement.as<ir::Evaluate>();
    evaluation != nullptr ? add_effect(evaluation->value)
                          : irregular.merge(variables_set_by(statement));
  }
  if (loop.step) add_effect(*loop.step);
  std::erase_if(strides, [&](const auto& stride) {
    return irregular.contains(stride.first) || !is_followed(stride.first);
  });
  return strides;
}

std::optional<Trips> IndexAnalysis::count_trips(ir::Expression& condition, const Affine& first,
                                                std::uint64_t stride) {
  const ir::BinaryOp op = condition.as<ir::Binary>()->op;
  const ir::Type* counter = compared_variable(condition)->type;
  const ir::Type* compared = condition[0].type;
  const Affine bound = value_of(condition[1]);
  const auto step = static_cast<std::int64_t>(stride);
  const std::int64_t start = extended(first.constant, counter);
  if (!is_modest(step)) return std::nullopt;

  if (!first.is_constant() || !bound.is_constant()) {
    // If the bound has wrapped, the loop never starts. Otherwise the counter meets it exactly.
    if (op != ir::BinaryOp::less || step != 1 || counter != compared) return std::nullopt;
    const Affine distance = add_multiple(bound, UINT64_MAX, first, counter->lane_bits());
    if (!distance.is_constant() || distance.constant >= most_trips) return std::nullopt;
    return Trips{distance.constant, true, start, step};
  }
  const std::int64_t limit = extended(bound.constant, compared);
  if (!is_modest(start) || !is_modest(limit) || !fits_in(compared, limit)) return std::nullopt;
  const auto count = trips_until(op, limit - start, step);
  if (!count) return std::nullopt;
  for (const std::int64_t value : {start, start + *count * step}) {
    if (!fits_in(counter, value) || !fits_in(compared, value)) return std::nullopt;
  }
  return Trips{static_cast<std::uint64_t>(*count), false, start, step};
}

Affine IndexAnalysis::run(ir::Expression& root) {
  const auto is_pure = [&](const ir::Expression& part) { return behaviours_.is_pure(part); };
  if (!std::ranges::all_of(root.operands, is_pure)) {
    forget(variables_set_by(root));
    return symbols_.fresh();
  }
  if (!root.is<ir::Assign>() && !root.is<ir::Update>()) return value_of(root);

  const ir::Variable* variable = ir::variable_of(root[0]);
  const auto amount = amount_added_by(root);
  Affine value = value_of(root[1]);
  if (is_memory_access(root)) note_access(root[0]);
  if (!is_followed(variable)) return symbols_.fresh();
  if (amount) {
    value = add_multiple(current(variable), *amount, {.constant = 1}, bits_in(root.type));
  } else if (const auto* update = root.as<ir::Update>()) {
    value = update->computed_in == root.type
                ? result_of(update->op, root.type, current(variable), root[1])
                : symbols_.fresh();
  }
  values_[variable] = std::move(value);
  return symbols_.fresh();
}

Affine IndexAnalysis::value_of(ir::Expression& value) {
  const ir::Type* type = value.type;
  const bool is_wanted = is_countable(type) || type->is_pointer();
  if (value.is<ir::Load>()) {
    if (is_memory_access(value)) note_access(value[0]);
    return current(ir::variable_of(value));
  }
  if (value.is<ir::AddressOf>() || value.is<ir::Decay>()) {
    if (auto location = location_of(value[0])) return std::move(*location);
  } else if (const auto* integer = value.as<ir::Integer>(); integer != nullptr && is_wanted) {
    return add_multiple({}, integer->bits, {.constant = 1}, bits_in(type));
  } else if (value.is<ir::Convert>() && type->is_pointer() && value[0].type->is_pointer()) {
    return value_of(value[0]);
  } else if (value.is<ir::Convert>() && is_countable(type) && is_countable(value[0].type)) {
    return symbols_.converted(value_of(value[0]), value[0].type, type->lane_bits());
  } else if (const auto* unary = value.as<ir::Unary>();
             unary != nullptr && unary->op == ir::UnaryOp::negate && is_wanted) {
    return add_multiple({}, UINT64_MAX, value_of(value[0]), type->lane_bits());
  } else if (const auto* binary = value.as<ir::Binary>(); binary != nullptr && is_wanted &&
                                                          value[0].type == type &&
                                                          !ir::yields_truth(binary->op)) {
    return result_of(binary->op, type, value_of(value[0]), value[1]);
  } else {
    return other_result(value);
  }
  return symbols_.fresh();
}

Affine IndexAnalysis::other_result(ir::Expression& value) {
  std::vector<Affine> operands;
  bool is_of_integers = is_countable(value.type) && !value.operands.empty();
  std::string types;
  for (ir::Expression& operand : value.operands) {
    operands.push_back(value_of(operand));
    is_of_integers &= is_countable(operand.type);
    if (is_of_integers) types += ir::type_name(operand.type) + ' ';
  }
  if (!is_of_integers || behaviours_.of(value).touches_memory()) return symbols_.fresh();
  if (const std::string* name = builtin_called_by(value)) {
    // What `guard_divisions` has made.
    if ((*name == "koine_divide" || *name == "koine_remainder") && value[0].type == value.type) {
      const auto op = *name == "koine_divide" ? ir::BinaryOp::divide : ir::BinaryOp::remainder;
      return symbols_.computed(op, operands[0], operands[1], value.type);
    }
    return symbols_.result_of(types + *name, std::move(operands), value.type);
  }
  if (const auto* test = value.as<ir::Binary>()) {
    return symbols_.result_of(formatted("{}test {}", types, static_cast<int>(test->op)),
                              std::move(operands), value.type);
  }
  return value.is<ir::Conditional>()
             ? symbols_.result_of(types + "choice", std::move(operands), value.type)
             : symbols_.fresh();
}

Affine IndexAnalysis::result_of(ir::BinaryOp op, const ir::Type* type, const Affine& left,
                                ir::Expression& right) {
  const Affine operand = value_of(right);
  if (!is_countable(right.type)) return symbols_.fresh();
  if (!type->is_pointer()) return symbols_.computed(op, left, operand, type);
  const std::uint64_t size = std::max<std::uint64_t>(type->element->size(), 1);
  return add_multiple(left, op == ir::BinaryOp::add ? size : ~size + 1,
                      symbols_.converted(operand, right.type, pointer_bits), pointer_bits);
}

std::optional<Affine> IndexAnalysis::location_of(ir::Expression& place) {
  if (place.is<ir::Dereference>()) return value_of(place[0]);
  if (place.is<ir::Index>())
    return result_of(ir::BinaryOp::add, place[0].type, value_of(place[0]), place[1]);
  const auto* part = place.as<ir::Member>();
  const auto whole = part != nullptr ? location_of(place[0]) : std::nullopt;
  if (!whole) return std::nullopt;
  return add_multiple(*whole, place[0].type->record->fields[part->field].offset, {.constant = 1},
                      pointer_bits);
}

void IndexAnalysis::note_access(ir::Expression& place) {
  auto location = location_of(place);
  if (!location) return;
  Address address{.alignment = symbols_.multiple_of(location->terms)};
  for (const auto& [symbol, coefficient] : location->terms) {
    if (const auto found = pointer_parameters_.find(symbol); found != pointer_parameters_.end())
      address.parameter = found->second;
  }
  address.bytes = std::move(*location);
  addresses_[&place] = std::move(address);
}

ir::Space space_of(const ir::Expression& place, const Address* address) {
  const bool has_parameter = address != nullptr && address->parameter != nullptr;
  return has_parameter ? address->parameter->type->pointee.space : ir::qualifiers_of(place).space;
}

bool ParameterFacts::are_apart(const ir::Expression& place, const Address* address,
                               const ir::Expression& other, const Address* other_address) const {
  // One buffer can be both a `global` and a `constant` argument.
  const auto memory_of = [](ir::Space space) {
    return space == ir::Space::constant ? ir::Space::global : space;
  };
  const ir::Space first = memory_of(space_of(place, address));
  const ir::Space second = memory_of(space_of(other, other_address));
  if (first != second && first != ir::Space::generic && second != ir::Space::generic) return true;
  if (address == nullptr || other_address == nullptr) return false;
  const ir::Variable* one = address->parameter;
  const ir::Variable* another = other_address->parameter;
  return one != nullptr && another != nullptr && one != another &&
         (unshared.contains(one) || unshared.contains(another));
}

}  // namespace koine::compiler
