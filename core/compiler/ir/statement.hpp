#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/ir/expression.hpp"

namespace koine::compiler::ir {

struct Statement;

/// A scope.
using Block = std::vector<Statement>;

struct Declare {
  Variable* variable = nullptr;
  std::optional<Expression> value;
};
struct Evaluate {
  Expression value;
};
struct If {
  Expression condition;
  Block then;
  Block otherwise;
};
struct Loop {
  enum class Form : std::uint8_t { for_, while_, do_while };

  Form form = Form::for_;
  Block start;  ///< At most one `Declare` or `Evaluate`.
  std::optional<Expression> condition;
  std::optional<Expression> step;
  Block body;
  std::optional<std::uint32_t> unroll;  ///< 0 leaves the count to the vendor's compiler.
};
struct Switch {
  Expression value;
  Block body;
};
/// Like `Label`, it marks a position and contains nothing. With no value it is `default`.
struct Case {
  std::optional<Expression> value;
};
struct Label {
  std::string name;
};
struct Goto {
  std::string label;
};
struct Break {};
struct Continue {};
struct Return {
  std::optional<Expression> value;
};

struct Statement {
  using Kind = std::variant<Block, Declare, Evaluate, If, Loop, Switch, Case, Label, Goto, Break,
                            Continue, Return>;

  Kind kind;
  Location where;

  template <class Node>
  bool is() const {
    return std::holds_alternative<Node>(kind);
  }
  template <class Node>
  Node* as() {
    return std::get_if<Node>(&kind);
  }
  template <class Node>
  const Node* as() const {
    return std::get_if<Node>(&kind);
  }
};

}  // namespace koine::compiler::ir
