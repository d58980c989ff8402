#include "compiler/emit/expression_printer.hpp"

#include <array>
#include <cmath>
#include <limits>

#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

using Binding = ExpressionPrinter::Binding;

struct Operator {
  std::string_view text;
  Binding binding;
};

const Operator& operator_for(ir::BinaryOp op) {
  using enum Binding;
  static constexpr std::array<Operator, 18> table{{
      {"*", product},
      {"/", product},
      {"%", product},
      {"+", sum},
      {"-", sum},
      {"<<", shift},
      {">>", shift},
      {"&", bit_and},
      {"^", bit_xor},
      {"|", bit_or},
      {"<", relation},
      {">", relation},
      {"<=", relation},
      {">=", relation},
      {"==", equality},
      {"!=", equality},
      {"&&", logical_and},
      {"||", logical_or},
  }};
  return table.at(static_cast<std::size_t>(op));
}

/// These two are not written at all.
const ir::Expression& written(const ir::Expression& expression) {
  const ir::Expression* inner = &expression;
  while (inner->is<ir::Load>() || inner->is<ir::Decay>()) inner = &(*inner)[0];
  return *inner;
}

Binding binding_of(const ir::Expression& expression) {
  return std::visit(Overloaded{
                        [](const ir::Sequence&) { return Binding::comma; },
                        [](const ir::Assign&) { return Binding::assignment; },
                        [](const ir::Update& update) {
                          return update.form == ir::Update::Form::compound ? Binding::assignment
                                                                           : Binding::prefix;
                        },
                        [](const ir::Conditional&) { return Binding::conditional; },
                        [](const ir::Binary& binary) { return operator_for(binary.op).binding; },
                        []<class Node>(const Node&) {
                          // Literals may have a sign or a cast, and OpenCL C's vectors begin with
                          // one.
                          constexpr bool is_postfix =
                              std::is_same_v<Node, ir::Reference> ||
                              std::is_same_v<Node, ir::Index> || std::is_same_v<Node, ir::Member> ||
                              std::is_same_v<Node, ir::Swizzle> || std::is_same_v<Node, ir::Call> ||
                              std::is_same_v<Node, ir::Intrinsic>;
                          return is_postfix ? Binding::postfix : Binding::prefix;
                        },
                    },
                    expression.kind);
}

bool is_braced(const ir::Expression& value) {
  return value.is<ir::Aggregate>() ||
         (value.is<ir::Zero>() && (value.type->is_array() || value.type->is_record()));
}

}  // namespace

void ExpressionPrinter::print(const ir::Expression& expression, Binding least) {
  const ir::Expression& node = written(expression);
  const bool needs_brackets = binding_of(node) < least;
  if (needs_brackets) out_ += '(';
  print_bare(node);
  if (needs_brackets) out_ += ')';
}

void ExpressionPrinter::print_initializer(const ir::Expression& value) {
  if (!is_braced(value)) return print(value, Binding::assignment);
  out_ += '{';
  print_elements(value);
  out_ += '}';
}

void ExpressionPrinter::print_bare(const ir::Expression& node) {
  const auto print_literal = [&] {
    const Syntax::Brackets brackets = syntax_.literal(node.type);
    print_list(brackets.open, node.operands, brackets.close);
  };
  std::visit(
      Overloaded{
          [&](const ir::Integer&) { print_integer(node); },
          [&](const ir::Real&) { print_real(node); },
          [&](const ir::Zero&) { print_zero(node.type); },
          [&](const ir::Reference& reference) { out_ += names_.of(reference.variable); },
          [&](const ir::Dereference&) { print_prefixed("*", node[0]); },
          [&](const ir::Index&) {
            print(node[0], Binding::postfix);
            print_list("[", std::span{node.operands}.subspan(1), "]");
          },
          [&](const ir::Member& part) {
            print_selection(node[0], names_.of(node[0].type->record, part.field));
          },
          [&](const ir::Swizzle& part) {
            print_selection(node[0], syntax_.lanes(node[0].type, part));
          },
          [&](const ir::AddressOf&) { print_prefixed("&", node[0]); },
          [&](const ir::Assign&) {
            print(node[0], Binding::prefix);
            print_list(" = ", std::span{node.operands}.subspan(1), "");
          },
          [&](const ir::Update&) { print_update(node); },
          [&](const ir::Convert&) { print_conversion(node); },
          [&](const ir::Reinterpret&) { print_reinterpretation(node); },
          [&](const ir::Unary& unary) {
            print_prefixed(std::array{"-", "~", "!"}.at(static_cast<std::size_t>(unary.op)),
                           node[0]);
          },
          [&](const ir::Binary&) { print_binary(node); },
          [&](const ir::Conditional&) {
            print(node[0], Binding::logical_or);
            out_ += " ? ";
            print(node[1], Binding::logical_or);
            out_ += " : ";
            print(node[2], Binding::conditional);
          },
          [&](const ir::Sequence&) { print_list("", node.operands, ""); },
          [&](const ir::Construct&) { print_literal(); },
          [&](const ir::Splat&) { print_literal(); },
          [&](const ir::Aggregate&) {
            const Syntax::Brackets brackets = syntax_.literal(node.type);
            out_ += brackets.open;
            print_elements(node);
            out_ += brackets.close;
          },
          [&](const ir::Call& call) {
            print_list(names_.of(call.callee) + "(", node.operands, ")");
          },
          [&](const ir::Intrinsic&) { print_intrinsic(node); },
          // No target has the rest; they are spelled for `-koine-dump-passes`.
          [&](const ir::Builtin& call) { print_list("@" + call.name + "(", node.operands, ")"); },
          [&](const ir::PointsInto& test) {
            print_list(formatted("@points_into_{}(", ir::space_name(test.space)), node.operands,
                       ")");
          },
          [&](const auto& /*temporary*/) { print_list("@temporary(", node.operands, ")"); },
      },
      node.kind);
}

void ExpressionPrinter::print_integer(const ir::Expression& literal) {
  constexpr std::uint64_t least_in_hexadecimal = 0x10000;
  const ir::Type* type = literal.type;
  const std::uint64_t bits = literal.as<ir::Integer>()->bits;
  const auto value = static_cast<std::int64_t>(bits);
  const std::string_view suffix = type->lane_bits() == 64 ? syntax_.long_suffix() : "";
  if (type->is(Scalar::boolean)) {
    out_ += bits != 0 ? "true" : "false";
  } else if (type->lane_bits() < 32) {
    out_ += formatted("({}){}", syntax_.type(type), value);
  } else if (!type->is_signed()) {
    out_ += bits < least_in_hexadecimal ? formatted("{}U{}", bits, suffix)
                                        : formatted("{:#x}U{}", bits, suffix);
  } else if (value == std::numeric_limits<std::int64_t>::min() >> (64 - type->lane_bits())) {
    // Its magnitude would be a literal of a wider type.
    out_ += formatted("({}{} - 1)", value + 1, suffix);
  } else {
    out_ += formatted("{}{}", value, suffix);
  }
}

void ExpressionPrinter::print_real(const ir::Expression& literal) {
  const double value = literal.as<ir::Real>()->value;
  const bool is_double = literal.type->is(Scalar::f64);
  if (!std::isfinite(value)) {
    // Some drivers' `NAN` is no constant expression.
    out_ += formatted("{}{}{}", std::signbit(value) ? "-" : "", is_double ? "(double)" : "",
                      std::isnan(value) ? "(0.0f / 0.0f)" : "INFINITY");
    return;
  }
  const std::string shortest =
      is_double ? formatted("{}", value) : formatted("{}", static_cast<float>(value));
  out_ += shortest;
  if (shortest.find_first_of(".e") == std::string::npos) out_ += ".0";
  if (!is_double) out_ += 'f';
}

void ExpressionPrinter::print_zero(const ir::Type* type) {
  if (type->is_pointer()) {
    out_ += formatted("({})0", syntax_.type(type));
    return;
  }
  const Syntax::Brackets brackets = syntax_.literal(type);
  out_ += formatted("{}{}{}", brackets.open, syntax_.zeros(), brackets.close);
}

void ExpressionPrinter::print_selection(const ir::Expression& whole, const std::string& part) {
  const bool has_arrow = whole.is<ir::Dereference>() && whole.type->is_record();
  print(has_arrow ? whole[0] : whole, Binding::postfix);
  out_ += has_arrow ? "->" : ".";
  out_ += part;
}

void ExpressionPrinter::print_prefixed(std::string_view prefix, const ir::Expression& operand) {
  out_ += prefix;
  const std::size_t start = out_.size();
  print(operand, Binding::prefix);
  // `- -x` is not `--x`.
  if (prefix == "-" && out_[start] == '-') out_.insert(start, " ");
}

void ExpressionPrinter::print_binary(const ir::Expression& expression) {
  const Operator& op = operator_for(expression.as<ir::Binary>()->op);
  // Few readers know how shifts and bitwise operators rank among the others.
  const bool is_obscure = op.binding == Binding::shift ||
                          (op.binding >= Binding::bit_or && op.binding <= Binding::bit_and);
  const Binding tighter =
      is_obscure ? Binding::prefix : static_cast<Binding>(static_cast<int>(op.binding) + 1);
  print(expression[0], binding_of(written(expression[0])) == op.binding ? op.binding : tighter);
  out_.append(" ").append(op.text).append(" ");
  print(expression[1], tighter);
}

void ExpressionPrinter::print_update(const ir::Expression& expression) {
  const ir::Update& update = *expression.as<ir::Update>();
  const std::string_view step = update.op == ir::BinaryOp::add ? "++" : "--";
  switch (update.form) {
    case ir::Update::Form::prefix: return print_prefixed(step, expression[0]);
    case ir::Update::Form::postfix:
      print(expression[0], Binding::postfix);
      out_ += step;
      return;
    case ir::Update::Form::compound:
      print(expression[0], Binding::prefix);
      out_.append(" ").append(operator_for(update.op).text).append("= ");
      print(expression[1], Binding::assignment);
  }
}

void ExpressionPrinter::print_conversion(const ir::Expression& expression) {
  const std::string type = syntax_.type(expression.type);
  if (expression.type->is_vector())
    return print_list("convert_" + type + "(", expression.operands, ")");
  // Tagged pointers and `half` are spelled as the integers that they are cast to and from.
  if (expression[0].type != expression.type && syntax_.type(expression[0].type) == type) {
    return print(expression[0], Binding::prefix);
  }
  // C++ casts a pointer only to an integer that can hold it.
  const bool narrows_pointer = expression[0].type->is_pointer() && expression.type->is_integer() &&
                               !expression.type->is(Scalar::boolean) &&
                               expression.type->lane_bits() < 64;
  print_prefixed("(" + type + (narrows_pointer ? ")(ulong)" : ")"), expression[0]);
}

void ExpressionPrinter::print_reinterpretation(const ir::Expression& expression) {
  // Only here does the operand's exact type matter, and C promotes a narrow `?:`.
  const ir::Expression& operand = expression[0];
  const bool needs_cast = operand.type->is_scalar() && operand.type->is_integer() &&
                          !operand.is<ir::Load>() && !operand.is<ir::Convert>();
  out_ += "as_" + syntax_.type(expression.type) + "(";
  needs_cast ? print_prefixed("(" + syntax_.type(operand.type) + ")", operand)
             : print(operand, Binding::assignment);
  out_ += ')';
}

void ExpressionPrinter::print_elements(const ir::Expression& aggregate) {
  if (aggregate.operands.empty() && aggregate.type->size() != 0) out_ += syntax_.zeros();
  if (const auto* chosen = aggregate.as<ir::Aggregate>(); chosen && chosen->union_field != 0) {
    out_ += formatted(".{} = ", names_.of(aggregate.type->record, chosen->union_field));
  }
  for (const ir::Expression& element : aggregate.operands) {
    if (&element != aggregate.operands.data()) out_ += ", ";
    if (element.is<ir::Integer>() && element.type->lane_bits() < 32) {
      out_ += std::to_string(static_cast<std::int64_t>(element.as<ir::Integer>()->bits));
    } else {
      print_initializer(element);
    }
  }
}

void ExpressionPrinter::print_intrinsic(const ir::Expression& expression) {
  std::string_view rest = expression.as<ir::Intrinsic>()->spelling;
  for (std::size_t mark = rest.find('$'); mark != std::string_view::npos; mark = rest.find('$')) {
    const std::string_view before = rest.substr(0, mark);
    const ir::Expression& operand = expression[static_cast<std::size_t>(rest[mark + 1] - '0')];
    rest.remove_prefix(mark + 2);
    const bool is_argument = (before.ends_with('(') || before.ends_with(", ")) &&
                             (rest.starts_with(')') || rest.starts_with(','));
    out_ += before;
    print(operand, is_argument ? Binding::assignment : Binding::postfix);
  }
  out_ += rest;
}

void ExpressionPrinter::print_list(std::string_view open, std::span<const ir::Expression> operands,
                                   std::string_view close) {
  out_ += open;
  for (const ir::Expression& operand : operands) {
    if (&operand != operands.data()) out_ += ", ";
    print(operand, Binding::assignment);
  }
  out_ += close;
}

}  // namespace koine::compiler
