#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "compiler/emit/namer.hpp"
#include "compiler/emit/syntax.hpp"

namespace koine::compiler {

/// Appends expressions to a text, with only the brackets that they need or a reader wants.
class ExpressionPrinter {
 public:
  /// C's levels, loosest first.
  enum class Binding : std::uint8_t {
    comma,
    assignment,
    conditional,
    logical_or,
    logical_and,
    bit_or,
    bit_xor,
    bit_and,
    equality,
    relation,
    shift,
    sum,
    product,
    prefix,
    postfix,
  };

  ExpressionPrinter(const Syntax& syntax, const Namer& names, std::string& out)
      : syntax_{syntax}, names_{names}, out_{out} {}

  /// In brackets if it binds more loosely than `least`.
  void print(const ir::Expression& expression, Binding least = Binding::comma);
  /// As the initialiser of a declaration, where braces need no type.
  void print_initializer(const ir::Expression& value);

 private:
  void print_bare(const ir::Expression& expression);
  void print_integer(const ir::Expression& literal);
  void print_real(const ir::Expression& literal);
  void print_zero(const ir::Type* type);
  void print_selection(const ir::Expression& whole, const std::string& part);
  void print_prefixed(std::string_view prefix, const ir::Expression& operand);
  void print_binary(const ir::Expression& expression);
  void print_update(const ir::Expression& expression);
  void print_conversion(const ir::Expression& expression);
  void print_reinterpretation(const ir::Expression& expression);
  void print_elements(const ir::Expression& aggregate);
  void print_intrinsic(const ir::Expression& expression);
  void print_list(std::string_view open, std::span<const ir::Expression> operands,
                  std::string_view close);

  const Syntax& syntax_;
  const Namer& names_;
  std::string& out_;
};

}  // namespace koine::compiler
