#include "compiler/lower/separate_initializers.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

struct JumpTargets {
  bool has_label = false;
  bool has_case = false;  ///< Of a `switch` further out.

  bool any() const { return has_label || has_case; }
  void add(JumpTargets more) {
    has_label |= more.has_label;
    has_case |= more.has_case;
  }
};

class InitializerSeparation {
 public:
  explicit InitializerSeparation(ir::Program& program) : program_{program} {}

  JumpTargets separate(ir::Block& block) {
    JumpTargets targets;
    std::size_t jumped_over = 0;
    for (std::size_t i = 0; i < block.size(); ++i) {
      const JumpTargets inner = separate(block[i]);
      if (inner.any()) jumped_over = i;
      targets.add(inner);
    }
    if (jumped_over != 0) split_declarations(block, jumped_over);
    return targets;
  }

 private:
  JumpTargets separate(ir::Statement& statement) {
    JumpTargets targets{statement.is<ir::Label>(), statement.is<ir::Case>()};
    ir::for_each_child(
        statement, [](ir::Expression&) {}, [&](ir::Block& inner) { targets.add(separate(inner)); });
    if (statement.is<ir::Switch>()) targets.has_case = false;
    if (auto* loop = statement.as<ir::Loop>(); loop && targets.any() && !loop->start.empty()) {
      ir::Block scope = std::exchange(loop->start, {});
      split_declarations(scope, 1);
      scope.push_back(std::move(statement));
      statement = {std::move(scope)};
    }
    return targets;
  }

  /// Those among the first `count` statements.
  void split_declarations(ir::Block& block, std::size_t count) {
    ir::Block split;
    for (std::size_t i = 0; i < block.size(); ++i) {
      auto* declaration = i < count ? block[i].as<ir::Declare>() : nullptr;
      std::optional<ir::Expression> store;
      if (declaration != nullptr && declaration->value) {
        store = assignment(declaration->variable, *std::exchange(declaration->value, {}));
      }
      const ir::Location where = block[i].where;
      split.push_back(std::move(block[i]));
      if (store) split.push_back(ir::evaluate(std::move(*store), where));
    }
    block = std::move(split);
  }

  ir::Expression assignment(ir::Variable* variable, ir::Expression value) {
    ir::Expression place = ir::place_of(variable);
    if (!variable->type->is_array()) return ir::assign(std::move(place), std::move(value));
    value = ir::boxed(program_, std::move(value));
    const ir::Type* pointer = program_.types.pointer(value.type, {});
    return ir::assign(
        ir::dereference(ir::convert(pointer, ir::decay(program_.types, std::move(place)))),
        std::move(value));
  }

  ir::Program& program_;
};

}  // namespace

void separate_initializers(ir::Program& program, ir::Function& function) {
  InitializerSeparation{program}.separate(function.body);
}

}  // namespace koine::compiler
