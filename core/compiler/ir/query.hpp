#pragma once

#include <optional>
#include <string>

#include "compiler/ir/program.hpp"

namespace koine::compiler::ir {

bool is_place(const Expression& expression);
/// The place of which `place` is a member or some lanes; `place` itself if it is neither.
const Expression& whole_object(const Expression& place);
Expression& whole_object(Expression& place);
Qualifiers qualifiers_of(const Expression& place);
/// Less than its type's within a packed record.
std::uint64_t alignment_of(const Expression& place);
/// It reads or writes the place that is its first operand.
bool is_access(const Expression& node);

/// The variable that a place names, or whose value a `Load` gives; null for anything else.
Variable* variable_of(const Expression& expression);
/// The variable that a place is all or part of; null if a pointer leads to it.
Variable* enclosing_variable(const Expression& place);
bool is_literal(const Expression& expression);
/// A literal, or part or all of a variable that is not volatile: repeating it costs nothing.
bool is_trivial(const Expression& value);
/// Evaluating it twice is the same as evaluating it once.
bool is_repeatable(const Expression& expression);
/// It may change an object that the expression around it can see.
bool may_write(const Expression& expression);

/// It is the call that reports a failed check.
bool is_report(const Expression& node);

/// The bytes of a value that is made of literals, with zeros as its padding.
std::optional<std::string> bytes_of(const Expression& value);
/// The text of a constant array of `char`, up to its first zero.
std::optional<std::string> text_of(const Variable& variable);

}  // namespace koine::compiler::ir
