#include "compiler/ir/verify.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler::ir {
namespace {

/// Pointers may differ in `const` and `volatile`, which C adds where they are wanted.
bool agree(const Type* a, const Type* b) {
  return a == b || (a->is_pointer() && b->is_pointer() && a->pointee.space == b->pointee.space &&
                    a->element == b->element);
}

class Verifier {
 public:
  Verifier(Function& function, std::string_view pass) : function_{function}, pass_{pass} {}

  void run() {
    visible_.insert(function_.parameters.begin(), function_.parameters.end());
    visible_.insert(function_.temporaries.begin(), function_.temporaries.end());
    for_each_statement(function_.body, [&](Statement& statement) {
      if (const auto* label = statement.as<Label>())
        require(labels_.insert(label->name).second, "a label stands twice");
    });
    check(function_.body);
  }

 private:
  void require(bool holds, std::string_view broken) const {
    if (!holds) report_bug(formatted("after {}, in '{}', {}", pass_, function_.name, broken));
  }

  void check(Block& block) {
    for (Statement& statement : block) check(statement);
    leave(block);
  }

  void leave(const Block& block) {
    for (const Statement& statement : block) {
      if (const auto* declared = statement.as<Declare>()) visible_.erase(declared->variable);
    }
  }

  void check(Statement& statement) {
    auto* loop = statement.as<Loop>();
    if (const auto* declared = statement.as<Declare>()) {
      require(visible_.insert(declared->variable).second, "a variable is declared twice");
      require(!declared->value || agree(declared->value->type, declared->variable->type),
              "a variable's initialiser has another type");
    } else if (const auto* exit = statement.as<Return>()) {
      require(
          exit->value ? agree(exit->value->type, function_.result) : function_.result->is_void(),
          "what is returned has another type than the function's result");
    } else if (const auto* jump = statement.as<Goto>()) {
      require(labels_.contains(jump->label), "a jump has no label");
    } else if (loop != nullptr) {
      require(loop->start.size() <= 1, "a loop starts with several statements");
    }
    for_each_child(
        statement,
        [&](Expression& root) {
          require(!is_place(root), "a statement holds a place, not a value");
          for_each_expression(root, [&](Expression& node) { check(node); });
        },
        [&](Block& inner) {
          if (loop == nullptr || &inner != &loop->start) return check(inner);
          for (Statement& first : inner) check(first);
        });
    if (loop != nullptr) leave(loop->start);
  }

  void check(const Expression& node) const {
    require(node.type != nullptr, "an expression has no type");
    const bool takes_place = is_access(node) || node.is<AddressOf>() || node.is<Decay>();
    const bool takes_either = node.is<Member>() || node.is<Swizzle>();
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      require(takes_either || is_place(node[i]) == (takes_place && i == 0),
              "a place stands for a value, or a value for a place");
    }
    std::visit([&](const auto& kind) { check(kind, node); }, node.kind);
  }

  void require_operands(const Expression& node, std::size_t count) const {
    require(node.operands.size() == count, "an operator has the wrong number of operands");
  }

  void check(const Reference& reference, const Expression& node) const {
    const Variable* variable = reference.variable;
    require(variable->is_static || variable->ambient || visible_.contains(variable),
            formatted("'{}' is named outside its scope", variable->name));
    require(node.type == variable->type, formatted("'{}' has two types", variable->name));
  }

  void check(const Dereference& /*kind*/, const Expression& node) const {
    require_operands(node, 1);
    require(node[0].type->is_pointer() && node[0].type->element == node.type,
            "an object has another type than its pointer points to");
  }

  void check(const Index& /*kind*/, const Expression& node) const {
    require_operands(node, 2);
    require(node[0].type->is_pointer() && node[0].type->element == node.type &&
                node[1].type->is_integer(),
            "a subscript's types do not fit");
  }

  void check(const Member& part, const Expression& node) const {
    require_operands(node, 1);
    const Record* record = node[0].type->record;
    require(record != nullptr && part.field < record->fields.size() &&
                record->fields[part.field].type == node.type,
            "a member is not its record's");
  }

  void check(const Swizzle& part, const Expression& node) const {
    require_operands(node, 1);
    require(node[0].type->is_vector() && !node[0].is<Swizzle>() &&
                node.type->is(node[0].type->scalar) && node.type->lanes() == part.count,
            "a swizzle does not fit its vector");
  }

  void check(const Load& /*kind*/, const Expression& node) const {
    require_operands(node, 1);
    require(node.type == node[0].type, "a load has another type than its object");
  }

  void check(const Assign& /*kind*/, const Expression& node) const {
    require_operands(node, 2);
    require(node.type == node[0].type && agree(node.type, node[1].type),
            "the sides of an assignment differ in type");
  }

  void check(const Binary& binary, const Expression& node) const {
    require_operands(node, 2);
    const Type* left = node[0].type;
    if (!left->is_number() || is_shift(binary.op) || is_logical(binary.op)) return;
    require(left == node[1].type && (yields_truth(binary.op) || left == node.type),
            "an operator's operands differ in type");
    require(left->is_vector() || left->is_floating() || left->lane_bits() >= 32,
            "a narrow operand is not promoted");
  }

  void check(const Conditional& /*kind*/, const Expression& node) const {
    require_operands(node, 3);
    require(agree(node.type, node[1].type) && agree(node.type, node[2].type),
            "the choices of '?:' differ in type");
  }

  void check(const Sequence& /*kind*/, const Expression& node) const {
    require(!node.operands.empty() && agree(node.type, node.operands.back().type),
            "a sequence has another type than its last step");
  }

  void check(const Reinterpret& /*kind*/, const Expression& node) const {
    require_operands(node, 1);
    require(node.type->size() == node[0].type->size(), "bytes are taken for another size");
  }

  void check(const Construct& /*kind*/, const Expression& node) const {
    unsigned lanes = 0;
    for (const Expression& part : node.operands) {
      require(part.type->is(node.type->scalar), "a vector is made of another type");
      lanes += part.type->lanes();
    }
    require(lanes == node.type->lanes(), "a vector is made of too many or too few lanes");
  }

  void check(const Call& call, const Expression& node) const {
    const std::vector<Variable*>& parameters = call.callee->parameters;
    require(node.operands.size() == parameters.size() && agree(node.type, call.callee->result) &&
                std::ranges::equal(node.operands, parameters, agree, &Expression::type,
                                   &Variable::type),
            formatted("a call does not fit '{}'", call.callee->name));
  }

  void check(const auto& /*kind*/, const Expression& /*node*/) const {}

  Function& function_;
  std::string_view pass_;
  std::unordered_set<const Variable*> visible_;
  std::set<std::string> labels_;
};

}  // namespace

void verify(Function& function, std::string_view pass) { Verifier{function, pass}.run(); }

void verify_lowered(Function& function) {
  for_each_expression(function.body, [&](Expression& node) {
    if (!node.is<Builtin>() && !node.is<Temporary>() && !node.is<PointsInto>()) return;
    report_bug(formatted("in '{}', {} was never lowered", function.name,
                         node.is<Builtin>() ? node.as<Builtin>()->name : "an expression"));
  });
}

}  // namespace koine::compiler::ir
