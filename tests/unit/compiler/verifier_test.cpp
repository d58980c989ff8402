#include <doctest/doctest.h>

#include "compiler/ir/build.hpp"
#include "compiler/ir/verify.hpp"
#include "compiler/refusal.hpp"

namespace koine::compiler::ir {
namespace {

/// What the verifier says of a function with this one statement.
std::string verdict(const std::function<Statement(Program&, Variable* parameter)>& make) {
  Program program;
  Function& function = program.add_function({.name = "f", .result = program.types.void_type()});
  function.body.push_back(
      make(program, program.add_parameter(function, "x", program.types.scalar(Scalar::i32))));
  try {
    verify(function, "some_pass");
    verify_lowered(function);
  } catch (const Refusal& refusal) {
    const std::string message = refusal.what();
    return message.substr(message.find(": ") + 2);
  }
  return "";
}

TEST_CASE("the verifier names the pass that has broken a tree") {
  CHECK(verdict([](Program&, Variable* x) { return evaluate(assign(place_of(x), value_of(x))); }) ==
        "");
  CHECK(verdict([](Program& program, Variable* x) {
          return evaluate(assign(place_of(x), zero(program.types.scalar(Scalar::f32))));
        }) == "after some_pass, in 'f', the sides of an assignment differ in type");
  CHECK(verdict([](Program& program, Variable* x) {
          return evaluate(value_of(program.add_variable("y", x->type)));
        }) == "after some_pass, in 'f', 'y' is named outside its scope");
  CHECK(verdict([](Program&, Variable* x) { return evaluate(assign(value_of(x), value_of(x))); }) ==
        "after some_pass, in 'f', a place stands for a value, or a value for a place");
  CHECK(verdict([](Program&, Variable*) { return Statement{Goto{"away"}}; }) ==
        "after some_pass, in 'f', a jump has no label");
  CHECK(verdict([](Program&, Variable* x) { return evaluate(builtin("abs", x->type, {})); }) ==
        "in 'f', abs was never lowered");
}

}  // namespace
}  // namespace koine::compiler::ir
