// What Clang has beyond OpenCL C, as far as it means the same on every device.

#include "compiler/frontend/clang_builtins.hpp"
#include "compiler/frontend/importer.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

using Operands = std::vector<ir::Expression>;

const ir::Type* unsigned_like(ir::Types& types, const ir::Type* integer) {
  return types.with_lanes_of(integer, ir::integer_scalar(integer->lane_bits(), false));
}

/// Without the cast to `void*`, which may name another address space than the pointer's own.
ir::Expression as_written(ir::Expression pointer) {
  const bool is_cast = pointer.is<ir::Convert>() && pointer[0].type->is_pointer();
  return is_cast ? as_written(pointer.take(0)) : std::move(pointer);
}

/// To what it points to now, but in the address space in which it was written.
ir::Expression in_own_space(ir::Types& types, ir::Expression pointer) {
  const ir::Type* type = pointer.type;
  if (!type->is_pointer()) return pointer;
  pointer = as_written(std::move(pointer));
  type = types.moved_to(type, pointer.type->pointee.space);
  return ir::convert(type, std::move(pointer));
}

ir::Expression of_numbers(ir::Types& types, std::string function, const ir::Type* result,
                          Operands operands) {
  const ir::Type* given = result;
  if (result->is_floating()) {
    if (function == "abs" || function == "min" || function == "max") function.insert(0, "f");
  } else if (function == "abs") {
    given = unsigned_like(types, result);
  } else if (function == "rint" || function == "round") {
    given = operands[0].type;
  }
  return ir::convert(result, ir::builtin(std::move(function), given, std::move(operands)));
}

ir::Expression reduced(ir::Program& program, ir::Function& caller, const std::string& function,
                       ir::Expression vector) {
  static const std::map<std::string, ir::BinaryOp> operators{{"add", ir::BinaryOp::add},
                                                             {"and", ir::BinaryOp::bit_and},
                                                             {"mul", ir::BinaryOp::multiply},
                                                             {"or", ir::BinaryOp::bit_or},
                                                             {"xor", ir::BinaryOp::bit_xor}};
  ir::Types& types = program.types;
  const auto op = operators.find(function);
  // Sums and products wrap.
  const ir::Type* type = op != operators.end() ? unsigned_like(types, vector.type) : vector.type;
  Operands steps;
  vector = ir::saved(program, caller, ir::convert(type, std::move(vector)), steps);
  ir::Expression all = ir::lane_of(types, vector, 0);
  for (unsigned lane = 1; lane < type->lanes(); ++lane) {
    ir::Expression next = ir::lane_of(types, vector, lane);
    all = op != operators.end() ? ir::arithmetic(types, op->second, std::move(all), std::move(next))
                                : of_numbers(types, function, type->element,
                                             ir::list(std::move(all), std::move(next)));
  }
  return ir::after(std::move(steps), std::move(all));
}

ir::Expression counted(ir::Program& program, ir::Function& caller, const std::string& function,
                       const ir::Type* result, Operands operands) {
  Operands steps;
  for (ir::Expression& operand : operands)
    operand = ir::saved(program, caller, std::move(operand), steps);
  ir::Expression count =
      ir::convert(result, ir::builtin(function, operands[0].type, {operands[0]}));
  if (operands.size() == 2)
    count = ir::conditional(operands[0], std::move(count), ir::convert(result, operands[1]));
  return ir::after(std::move(steps), std::move(count));
}

ir::Expression on_bytes(ir::Program& program, ir::Function& caller, const std::string& function,
                        const ir::Type* result, Operands operands) {
  ir::Types& types = program.types;
  for (ir::Expression& operand : operands) {
    if (!operand.type->is_pointer()) continue;
    operand = as_written(std::move(operand));
    const bool is_written = result->is_pointer() || result->is_void();
    const ir::Qualifiers pointee{operand.type->pointee.space,
                                 !is_written || &operand != operands.data()};
    operand = ir::convert(types.pointer(types.scalar(Scalar::u8), pointee), std::move(operand));
  }
  if (!result->is_pointer()) return ir::builtin(function, result, std::move(operands));
  Operands steps;
  operands[0] = ir::reusable(program, caller, std::move(operands[0]), steps);
  // The `void*` that Clang gives would move a `global` or `local` pointer to `private`.
  ir::Expression target =
      ir::convert(types.moved_to(result, operands[0].type->pointee.space), operands[0]);
  steps.push_back(ir::builtin(function, types.void_type(), std::move(operands)));
  return ir::after(std::move(steps), std::move(target));
}

ir::Expression with_overflow(ir::Types& types, const std::string& function, Operands operands) {
  const ir::Type* truth = types.scalar(Scalar::boolean);
  Operands extended;
  for (ir::Expression& number : std::span{operands}.first(2)) {
    const bool is_signed = number.type->is_signed();
    extended.push_back(ir::convert(types.scalar(Scalar::u64), std::move(number)));
    extended.push_back(ir::constant(truth, is_signed ? 1 : 0));
  }
  extended.push_back(std::move(operands[2]));
  return ir::builtin(function, truth, std::move(extended));
}

}  // namespace

ir::Expression Importer::clang_builtin(const clang::CallExpr* source, const std::string& name) {
  using Form = ClangBuiltin::Form;
  const std::optional<ClangBuiltin> found = find_clang_builtin(name);
  if (auto constant = folded(source)) return std::move(*constant);
  if (!found || found->form == Form::constant || current_ == nullptr) {
    refuse(source->getBeginLoc(),
           formatted("'{}' is a compiler's extension and outside Koine's dialect: use OpenCL C's "
                     "built-in functions",
                     name));
  }
  const ir::Type* result = type_of(source);
  if (found->form == Form::assumption) return ir::nothing(types_, result);

  Operands operands;
  for (const clang::Expr* argument : source->arguments())
    operands.push_back(in_own_space(types_, value(argument)));
  switch (found->form) {
    case Form::lanewise:
      for (ir::Expression& operand : operands) operand = ir::convert(result, std::move(operand));
      break;
    case Form::reduction:
      return ir::convert(result,
                         reduced(program_, *current_, found->function, std::move(operands[0])));
    case Form::count:
      return counted(program_, *current_, found->function, result, std::move(operands));
    case Form::on_bits: {
      const ir::Type* bits = unsigned_like(types_, operands[0].type);
      for (ir::Expression& operand : operands) operand = ir::convert(bits, std::move(operand));
      return ir::convert(result, ir::builtin(found->function, bits, std::move(operands)));
    }
    case Form::bytes:
      return on_bytes(program_, *current_, found->function, result, std::move(operands));
    case Form::overflow: return with_overflow(types_, found->function, std::move(operands));
    case Form::first: {
      ir::Expression first = std::move(operands.front());
      operands.erase(operands.begin());
      std::erase_if(operands, ir::is_repeatable);
      return ir::after(std::move(operands), ir::convert(result, std::move(first)));
    }
    case Form::hint: return ir::after(std::move(operands), ir::nothing(types_, result));
    case Form::load: return ir::load(ir::dereference(std::move(operands[0])));
    case Form::store:
      return ir::convert(
          result, ir::assign(ir::dereference(std::move(operands[1])), std::move(operands[0])));
    case Form::trap:
      return ir::builtin(formatted("{}{}()", ir::assertion_prefix, name), result,
                         ir::list(ir::zero(types_.scalar(Scalar::boolean))));
    default: break;
  }
  return of_numbers(types_, found->function, result, std::move(operands));
}

ir::Expression Importer::shuffled_vectors(const clang::ShuffleVectorExpr* source) {
  Operands halves = ir::list(value(source->getExpr(0)), value(source->getExpr(1)));
  const ir::Type* type = type_of(source);
  if (source->getNumSubExprs() == 2) {
    halves[1] =
        ir::convert(types_.with_lanes_of(type, ir::integer_scalar(type->lane_bits(), false)),
                    std::move(halves[1]));
    return ir::builtin("shuffle", type, std::move(halves));
  }
  Operands steps;
  for (ir::Expression& half : halves) half = ir::saved(program_, *current_, std::move(half), steps);
  const unsigned count = halves[0].type->lanes();
  ir::Expression chosen = ir::node(ir::Construct{}, type);
  for (unsigned i = 2; i < source->getNumSubExprs(); ++i) {
    // -1 leaves the choice open.
    const std::int64_t given = source->getExpr(i)->EvaluateKnownConstInt(context_).getExtValue();
    const auto lane = static_cast<unsigned>(std::max<std::int64_t>(given, 0));
    chosen.operands.push_back(ir::lane_of(types_, halves[lane / count], lane % count));
  }
  return ir::after(std::move(steps), std::move(chosen));
}

}  // namespace koine::compiler
