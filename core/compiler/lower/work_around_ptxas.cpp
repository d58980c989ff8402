#include "compiler/lower/work_around_ptxas.hpp"

#include <unordered_set>

#include "compiler/analysis/statement_facts.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

bool is_word(const ir::Type* type) { return type->is_integer() && type->lane_bits() >= 32; }

/// The wide integers that may only have been extended from narrow ones, whatever path is taken.
class NarrowValues {
 public:
  explicit NarrowValues(const std::vector<ir::Function*>& functions) {
    for (ir::Function* function : functions) add_flows(*function);
    for (bool has_changed = true; has_changed;) {
      has_changed = false;
      for (const Flow& flow : flows_) {
        if (contains(*flow.value))
          has_changed |= flow.variable != nullptr ? variables_.insert(flow.variable).second
                                                  : results_.insert(flow.result_of).second;
      }
    }
  }

  bool contains(const ir::Expression& value) const {
    if (!is_word(value.type)) return false;
    if (value.is<ir::Load>()) return variables_.contains(ir::enclosing_variable(value[0]));
    if (const auto* call = value.as<ir::Call>()) return results_.contains(call->callee);
    if (value.is<ir::Convert>() && value[0].type->is_integer() && !is_word(value[0].type))
      return !value[0].type->is(Scalar::boolean);
    if (value.is<ir::Sequence>()) return contains(value.operands.back());
    const auto* binary = value.as<ir::Binary>();
    if (value.is<ir::Intrinsic>() || (binary != nullptr && !may_stay_narrow(binary->op)))
      return false;
    return std::ranges::any_of(value.operands,
                               [this](const ir::Expression& part) { return contains(part); });
  }

 private:
  struct Flow {
    const ir::Expression* value = nullptr;
    const ir::Variable* variable = nullptr;
    const ir::Function* result_of = nullptr;
  };

  static bool may_stay_narrow(ir::BinaryOp op) {
    using enum ir::BinaryOp;
    return op == divide || op == remainder || (op >= shift_right && op <= bit_or);
  }

  void flow_into(const ir::Variable* variable, const ir::Expression& value) {
    if (variable != nullptr && is_word(value.type)) flows_.push_back({&value, variable});
  }

  void add_flows(ir::Function& function) {
    ir::for_each_statement(function.body, [&](ir::Statement& statement) {
      if (const auto* declared = statement.as<ir::Declare>(); declared && declared->value)
        flow_into(declared->variable, *declared->value);
      if (const auto* exit = statement.as<ir::Return>(); exit && exit->value)
        flows_.push_back({.value = &*exit->value, .result_of = &function});
    });
    ir::for_each_expression(function.body, [&](ir::Expression& node) {
      if (node.is<ir::Assign>()) flow_into(ir::enclosing_variable(node[0]), node[1]);
      const auto* call = node.as<ir::Call>();
      for (std::size_t i = 0; call != nullptr && i < node.operands.size(); ++i)
        flow_into(call->callee->parameters[i], node[i]);
    });
  }

  std::vector<Flow> flows_;
  std::unordered_set<const ir::Variable*> variables_;
  std::unordered_set<const ir::Function*> results_;
};

bool is_ordering(const ir::Expression& node) {
  const auto* binary = node.as<ir::Binary>();
  return binary != nullptr && binary->op >= ir::BinaryOp::less &&
         binary->op <= ir::BinaryOp::greater_equal && node[0].type->is_scalar();
}

void wrap_in(const char* builtin, const ir::Type* operand_type, ir::Expression& value) {
  const ir::Type* type = value.type;
  value = ir::convert(type, ir::builtin(builtin, operand_type,
                                        ir::list(ir::convert(operand_type, std::move(value)))));
}

bool holds_signed_bytes(const ir::Type* type) {
  return type->size() != 0 && type->holds([](const ir::Type& part) { return part.is(Scalar::i8); });
}

bool may_be_called(const ir::Function& function) {
  return function.origin == ir::Origin::user && function.role == ir::Function::Role::helper &&
         function.inlining != ir::Function::Inlining::always;
}

void hide_bytes_at(ir::Program& program, const ir::Expression& place, ir::Block& block) {
  const ir::Type* type = place.type;
  if (!holds_signed_bytes(type)) return;
  if (type->is_scalar()) {
    ir::Expression value = ir::load(place);
    wrap_in("koine_opaque", program.types.scalar(Scalar::u32), value);
    block.push_back(ir::evaluate(ir::assign(place, std::move(value))));
  } else if (type->is_vector()) {
    const auto lanes = static_cast<std::uint8_t>(type->lanes());
    for (std::uint8_t lane = 0; lane < lanes; ++lane)
      hide_bytes_at(program, ir::swizzle(program.types, place, {&lane, 1}), block);
  } else if (type->is_record()) {
    for (std::uint32_t field = 0; field < type->record->fields.size(); ++field)
      hide_bytes_at(program, ir::member(place, field), block);
  } else {
    ir::Variable* counter = program.add_variable("i", program.types.scalar(Scalar::u32));
    ir::Block body;
    hide_bytes_at(program, ir::index(ir::decay(program.types, place), ir::value_of(counter)), body);
    block.push_back(ir::count_up(program.types, counter, type->count, std::move(body)));
  }
}

ir::Expression with_hidden_bytes(ir::Program& program, ir::Expression value) {
  ir::Function* hide =
      program.helper("hide_bytes", value.type, {value.type}, [&](ir::Function& helper) {
        hide_bytes_at(program, ir::place_of(helper.parameters[0]), helper.body);
        helper.body.push_back(ir::return_value(ir::value_of(helper.parameters[0])));
      });
  return ir::call(hide, ir::list(std::move(value)));
}

}  // namespace

void inline_small_takers_of_bytes(ir::Program& /*program*/, ir::Function& function) {
  constexpr std::size_t most_nodes = 100;
  const bool passes_bytes =
      holds_signed_bytes(function.result) ||
      std::ranges::any_of(function.parameters, holds_signed_bytes, &ir::Variable::type);
  if (passes_bytes && may_be_called(function) &&
      function.inlining == ir::Function::Inlining::unspecified &&
      node_count(function.body) <= most_nodes) {
    function.inlining = ir::Function::Inlining::always;
  }
}

void hide_passed_bytes(ir::Program& program, ir::Function& function) {
  ir::for_each_expression(function.body, [&](ir::Expression& node) {
    const auto* call = node.as<ir::Call>();
    if (call != nullptr && may_be_called(*call->callee) && holds_signed_bytes(node.type))
      node.become(with_hidden_bytes(program, node));
  });
  if (!may_be_called(function)) return;
  for (ir::Variable* parameter : function.parameters) {
    if (!holds_signed_bytes(parameter->type)) continue;
    function.body.insert(
        function.body.begin(),
        ir::evaluate(ir::assign(ir::place_of(parameter),
                                with_hidden_bytes(program, ir::value_of(parameter)))));
  }
}

void hide_narrow_comparisons(ir::Program& program) {
  const std::vector<ir::Function*> functions = ir::reachable(program);
  const NarrowValues narrow{functions};
  std::vector<ir::Expression*> operands;
  const ir::ExpressionVisitor find = [&](ir::Expression& node) {
    if (!is_ordering(node)) return;
    // One wide operand keeps the comparison wide.
    const auto is_narrow = [&](const ir::Expression& operand) { return narrow.contains(operand); };
    const auto hidden = std::ranges::find_if(node.operands, is_narrow);
    if (hidden != node.operands.end()) operands.push_back(&*hidden);
  };
  for (ir::Function* function : functions) {
    ir::for_each_statement(function->body, [&](ir::Statement& statement) {
      // A loop's own test chooses no value, and must stay in sight for it to be unrolled.
      const auto* loop = statement.as<ir::Loop>();
      ir::for_each_child(
          statement,
          [&](ir::Expression& root) {
            if (loop == nullptr || !is_ordering(root)) return ir::for_each_expression(root, find);
            for (ir::Expression& side : root.operands) ir::for_each_expression(side, find);
          },
          [](ir::Block&) {});
    });
  }
  for (ir::Expression* operand : operands) {
    const Scalar bits = ir::integer_scalar(operand->type->lane_bits(), false);
    wrap_in("koine_opaque", program.types.scalar(bits), *operand);
  }
}

void keep_numbered_frames(ir::Program& program, ir::Function& function) {
  ir::for_each_expression(function.body, [&](ir::Expression& node) {
    if (!node.is<ir::Convert>() || !node.type->is_integer() || node.type->is(Scalar::boolean) ||
        !node[0].type->is_pointer()) {
      return;
    }
    const ir::Space space = node[0].type->pointee.space;
    if (space != ir::Space::private_ && space != ir::Space::generic) return;
    const ir::Type* word = program.types.scalar(Scalar::u64);
    node.become(ir::convert(node.type, ir::builtin("koine_real_address", word,
                                                   ir::list(ir::convert(word, node.take(0))))));
  });
}

}  // namespace koine::compiler
