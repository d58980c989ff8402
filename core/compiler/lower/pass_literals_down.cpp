#include "compiler/lower/pass_literals_down.hpp"

#include <algorithm>

#include "compiler/analysis/vendor_use.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

/// An integer, or the address of a text.
using Literals = std::map<const ir::Variable*, ir::Expression>;

std::optional<std::uint64_t> computed_bits(ir::BinaryOp op, const ir::Type* type, std::uint64_t a,
                                           std::uint64_t b) {
  const bool is_negative = type->is_signed() && static_cast<std::int64_t>(a | b) < 0;
  const std::uint64_t count = b % type->lane_bits();
  switch (op) {
    case ir::BinaryOp::add: return a + b;
    case ir::BinaryOp::subtract: return a - b;
    case ir::BinaryOp::multiply: return a * b;
    case ir::BinaryOp::bit_and: return a & b;
    case ir::BinaryOp::bit_or: return a | b;
    case ir::BinaryOp::bit_xor: return a ^ b;
    case ir::BinaryOp::shift_left: return a << count;
    case ir::BinaryOp::shift_right: return is_negative ? std::nullopt : std::optional{a >> count};
    case ir::BinaryOp::divide: return is_negative || b == 0 ? std::nullopt : std::optional{a / b};
    case ir::BinaryOp::remainder:
      return is_negative || b == 0 ? std::nullopt : std::optional{a % b};
    default: return std::nullopt;
  }
}

std::optional<ir::Expression> literal_for(const ir::Expression& value, const Literals& known) {
  if (value.is<ir::Integer>()) return value;
  if (const ir::Variable* array = value.is<ir::Decay>() ? ir::variable_of(value[0]) : nullptr)
    return array->is_static && ir::text_of(*array) ? std::optional{value} : std::nullopt;
  if (const ir::Variable* variable = ir::variable_of(value)) {
    if (const auto found = known.find(variable); found != known.end()) return found->second;
    const bool is_fixed =
        variable->initializer && variable->qualifiers.space == ir::Space::constant;
    return is_fixed ? literal_for(*variable->initializer, {}) : std::nullopt;
  }
  if (!value.is<ir::Convert>() && !value.is<ir::Unary>() && !value.is<ir::Binary>())
    return std::nullopt;
  std::optional<ir::Expression> first = literal_for(value[0], known);
  if (first && first->type->is_pointer() && value.type->is_pointer() && value.is<ir::Convert>())
    return first;
  if (!first || !first->type->is_integer() || !value.type->is_scalar() || !value.type->is_integer())
    return std::nullopt;
  if (value.is<ir::Convert>()) return ir::convert(value.type, *first);

  std::optional<std::uint64_t> bits = first->as<ir::Integer>()->bits;
  if (const auto* unary = value.as<ir::Unary>()) {
    bits = unary->op == ir::UnaryOp::negate       ? 0 - *bits
           : unary->op == ir::UnaryOp::complement ? ~*bits
                                                  : std::uint64_t{*bits == 0 ? 1U : 0U};
  } else if (const std::optional<ir::Expression> second = literal_for(value[1], known);
             second && second->type->is_integer()) {
    bits = computed_bits(value.as<ir::Binary>()->op, value.type, *bits,
                         second->as<ir::Integer>()->bits);
  } else {
    return std::nullopt;
  }
  return bits ? std::optional{ir::constant(value.type, static_cast<std::int64_t>(*bits))}
              : std::nullopt;
}

/// Those that are assigned to after their declaration, or whose address is taken.
std::set<const ir::Variable*> changeable_in(ir::Function& function) {
  std::set<const ir::Variable*> changeable;
  ir::for_each_expression(function.body, [&](ir::Expression& node) {
    if (node.is<ir::Assign>() || node.is<ir::Update>() || node.is<ir::AddressOf>())
      changeable.insert(ir::enclosing_variable(node[0]));
  });
  return changeable;
}

class LiteralPassing {
 public:
  explicit LiteralPassing(ir::Program& program) : program_{program} {}

  void run() {
    const std::vector<ir::Function*> functions = ir::reachable(program_);
    std::vector<ir::Function*> in_need;
    for (ir::Function* function : functions) {
      if (find_wanted_parameters(*function)) in_need.push_back(function);
    }
    for (ir::Function* function : in_need) put_in_place(*function, {});
  }

 private:
  /// For each wanted parameter, its number or its text.
  using Values = std::vector<std::pair<std::uint64_t, const ir::Variable*>>;

  std::vector<std::size_t> wanted_operands(const ir::Expression& node) const {
    if (const auto* call = node.as<ir::Call>()) {
      const auto found = wanted_.find(call->callee);
      return found != wanted_.end() ? found->second : std::vector<std::size_t>{};
    }
    if (node.is<ir::Builtin>() && node.as<ir::Builtin>()->name == "printf") return {0};
    std::vector<std::size_t> positions;
    if (const ir::VendorCode* code = vendor_code_of(program_, node)) {
      for (std::size_t i = 0; i < code->operands.size(); ++i) {
        if (code->operands[i].is_immediate) positions.push_back(i);
      }
    }
    return positions;
  }

  /// False if nothing in it wants a literal.
  bool find_wanted_parameters(ir::Function& function) {
    std::set<const ir::Variable*> sources;
    const auto add_sources = [&](ir::Expression& value) {
      ir::for_each_expression(value,
                              [&](ir::Expression& node) { sources.insert(ir::variable_of(node)); });
    };
    ir::for_each_expression(function.body, [&](ir::Expression& node) {
      for (const std::size_t position : wanted_operands(node)) add_sources(node[position]);
    });
    for (std::size_t before = 0; std::exchange(before, sources.size()) != sources.size();) {
      ir::for_each_statement(function.body, [&](ir::Statement& statement) {
        auto* declared = statement.as<ir::Declare>();
        if (declared != nullptr && declared->value && sources.contains(declared->variable))
          add_sources(*declared->value);
      });
    }
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      if (sources.contains(function.parameters[i])) wanted_[&function].push_back(i);
    }
    return !sources.empty();
  }

  void put_in_place(ir::Function& function, Literals known) {
    const std::set<const ir::Variable*> changeable = changeable_in(function);
    std::erase_if(known, [&](const auto& entry) { return changeable.contains(entry.first); });
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      ir::for_each_statement(function.body, [&](ir::Statement& statement) {
        const auto* declared = statement.as<ir::Declare>();
        if (declared == nullptr || !declared->value || changeable.contains(declared->variable))
          return;
        if (auto literal = literal_for(*declared->value, known))
          has_grown |= known.emplace(declared->variable, std::move(*literal)).second;
      });
    }
    ir::for_each_expression(function.body, [&](ir::Expression& node) {
      if (node.is<ir::Call>()) return choose_copy(node, known);
      for (const std::size_t position : wanted_operands(node)) {
        if (auto literal = literal_for(node[position], known))
          node[position] = ir::convert(node[position].type, std::move(*literal));
      }
    });
  }

  void choose_copy(ir::Expression& call, const Literals& known) {
    const std::vector<std::size_t> positions = wanted_operands(call);
    std::vector<ir::Expression> literals;
    Values values;
    for (const std::size_t position : positions) {
      const std::optional<ir::Expression> literal = literal_for(call[position], known);
      if (!literal) return;
      const auto* integer = literal->as<ir::Integer>();
      values.emplace_back(integer != nullptr ? integer->bits : 0,
                          integer != nullptr ? nullptr : ir::variable_of((*literal)[0]));
      literals.push_back(*literal);
    }
    if (positions.empty()) return;
    ir::Function*& callee = call.as<ir::Call>()->callee;
    ir::Function*& copy = copies_[{callee, values}];
    if (copy == nullptr) {
      copy = &ir::clone(program_, *callee);
      copy->role = ir::Function::Role::helper;
      Literals given;
      for (std::size_t i = 0; i < positions.size(); ++i)
        given.emplace(copy->parameters[positions[i]], literals[i]);
      put_in_place(*copy, std::move(given));
    }
    callee = copy;
  }

  ir::Program& program_;
  std::map<const ir::Function*, std::vector<std::size_t>> wanted_;
  std::map<std::pair<const ir::Function*, Values>, ir::Function*> copies_;
};

}  // namespace

void pass_literals_down(ir::Program& program) { LiteralPassing{program}.run(); }

}  // namespace koine::compiler
