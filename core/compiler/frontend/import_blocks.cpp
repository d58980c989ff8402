// A block's value is a record of what it captures, and its body a function. OpenCL C lets a block
// variable be set only where it is declared, so every use of one knows its literal.

#include <llvm/Support/SaveAndRestore.h>

#include "compiler/frontend/linkage.hpp"
#include "compiler/ir/build.hpp"
#include "module/enqueue.hpp"

namespace koine::compiler {
namespace {

/// The fields of `captures`, as the first operands of the block's function.
std::vector<ir::Expression> capture_operands(const ir::Expression& captures, std::size_t count) {
  std::vector<ir::Expression> operands;
  operands.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i)
    operands.push_back(ir::as_value(ir::member(captures, i)));
  return operands;
}

/// A struct of these values; its size is a whole number of words.
ir::Expression payload_of(ir::Program& program, std::vector<ir::Expression> values) {
  ir::Record* record = program.add_record({.name = "Payload", .alignment = sizeof(std::uint64_t)});
  for (const ir::Expression& value : values) record->append({"field", value.type});
  return {ir::Aggregate{}, program.types.record(record), std::move(values)};
}

}  // namespace

const clang::BlockExpr* Importer::literal_behind(const clang::Expr* source) {
  const clang::Expr* bare = source->IgnoreParenCasts();
  if (const auto* literal = llvm::dyn_cast<clang::BlockExpr>(bare)) return literal;
  const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(bare);
  const auto* named = name != nullptr ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
  if (named == nullptr || !named->hasInit() || named->getInit()->IgnoreParenCasts() == bare) {
    refuse(source->getExprLoc(),
           "a block must be known when the kernel is built: write it here, or "
           "name a variable that is initialised with it");
  }
  return literal_behind(named->getInit());
}

Importer::BlockLiteral& Importer::block_literal(const clang::BlockExpr* source) {
  BlockLiteral& literal = blocks_[source];
  if (literal.function != nullptr) return literal;
  literal.function = &program_.add_function({
      .name = "block",
      .result = type(source->getFunctionType()->getReturnType(), source->getBeginLoc()),
      .origin = origin_,
      .where = location(source->getBeginLoc()),
  });
  ir::Record* captures = program_.add_record({.name = "Captures"});
  for (const clang::BlockDecl::Capture& capture : source->getBlockDecl()->captures()) {
    const ir::Variable* outer = variable(capture.getVariable());
    captures->append({outer->name, outer->type});
    program_.add_parameter(*literal.function, outer->name, outer->type)->origin = origin_;
  }
  if (captures->fields.empty()) captures->append({"nothing", types_.scalar(Scalar::i32)});
  literal.captures = types_.record(captures);
  for (const clang::ParmVarDecl* parameter : source->getBlockDecl()->parameters()) {
    literal.function->parameters.push_back(variable(parameter));
  }
  return literal;
}

ir::Expression Importer::block_value(const clang::Expr* source) {
  const clang::BlockExpr* literal = literal_behind(source);
  const ir::Type* captures = block_literal(literal).captures;
  if (!literal->getBlockDecl()->hasCaptures()) return ir::zero(captures);
  if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(source->IgnoreParenCasts())) {
    return ir::load(reference(name));
  }
  ir::Expression record = ir::node(ir::Aggregate{}, captures);
  for (const clang::BlockDecl::Capture& capture : literal->getBlockDecl()->captures()) {
    const clang::VarDecl* outer = capture.getVariable();
    record.operands.push_back(
        ir::value_of(capture.isNested() ? captured_.at(outer) : variable(outer)));
  }
  return record;
}

void Importer::import_block_body(const clang::BlockExpr* source, clang::SourceLocation use) {
  BlockLiteral& literal = block_literal(source);
  if (unfinished_.contains(literal.function)) {
    refuse(use, "this call of a block is recursive, which is outside OpenCL C: write a loop");
  }
  if (std::exchange(literal.has_body, true)) return;
  const llvm::SaveAndRestore in_block{block_, source->getBlockDecl()};
  const llvm::SaveAndRestore own_captures{captured_, {}};
  for (const auto& [capture, parameter] :
       llvm::zip(source->getBlockDecl()->captures(), literal.function->parameters)) {
    captured_[capture.getVariable()] = parameter;
  }
  import_body(*literal.function, [&] { return block(source->getBody()); });
}

ir::Expression Importer::block_call(const clang::CallExpr* source) {
  const clang::BlockExpr* literal = literal_behind(source->getCallee());
  import_block_body(literal, source->getBeginLoc());
  std::vector<ir::Expression> steps;
  ir::Expression captures =
      ir::reusable(program_, *current_, block_value(source->getCallee()), steps);
  std::vector<ir::Expression> operands = capture_operands(
      captures.is<ir::Load>() ? captures[0] : captures, literal->getBlockDecl()->getNumCaptures());
  ir::Function* function = block_literal(literal).function;
  for (const clang::Expr* argument : source->arguments()) {
    operands.push_back(ir::convert(function->parameters[operands.size()]->type, value(argument)));
  }
  return ir::after(std::move(steps), ir::call(function, std::move(operands)));
}

/// `enqueue_kernel(queue, flags, range, [count, events, event,] block, local sizes...)`
ir::Expression Importer::enqueue_kernel(const clang::CallExpr* source) {
  const ir::Type* word = types_.scalar(Scalar::u64);
  const ir::Type* count = types_.scalar(Scalar::u32);
  const ir::Type* events = types_.pointer(word, {ir::Space::generic});
  const unsigned block_at = source->getArg(3)->getType()->isBlockPointerType() ? 3 : 6;
  const auto argument = [&](unsigned position, const ir::Type* type) {
    if (position >= block_at) return ir::zero(type);
    ir::Expression given = value(source->getArg(position));
    return type->is_pointer() && !given.type->is_pointer() ? ir::zero(type)
                                                           : ir::convert(type, std::move(given));
  };
  std::vector<ir::Expression> operands =
      ir::list(argument(0, word), argument(1, count), value(source->getArg(2)), argument(3, count),
               argument(4, events), argument(5, events));

  std::vector<ir::Expression> fields;
  for (const clang::Expr* size : llvm::drop_begin(source->arguments(), block_at + 1)) {
    fields.push_back(ir::convert(word, value(size)));
  }
  const auto local_count = static_cast<std::uint32_t>(fields.size());
  operands.push_back(ir::constant(count, local_count));
  fields.push_back(block_value(source->getArg(block_at)));

  const clang::BlockExpr* literal = literal_behind(source->getArg(block_at));
  enqueued_blocks_.push_back(literal);
  ir::Function* function = block_literal(literal).function;
  return request_child(
      "koine_enqueue_kernel", payload_of(program_, std::move(fields)), std::move(operands),
      [&](ir::Function& child, const ir::Expression& payload) {
        std::vector<ir::Expression> arguments = capture_operands(
            ir::member(payload, local_count), literal->getBlockDecl()->getNumCaptures());
        while (arguments.size() < function->parameters.size()) {
          const ir::Variable* local = function->parameters[arguments.size()];
          arguments.push_back(
              ir::value_of(program_.add_parameter(child, local->name, local->type)));
        }
        child.body.push_back(ir::evaluate(ir::call(function, std::move(arguments))));
      });
}

/// Only a kernel can store through a device's address, so the runtime hands a child the times of an
/// event that is not yet complete.
ir::Expression Importer::capture_profile(std::vector<ir::Expression> operands) {
  const ir::Type* word = types_.scalar(Scalar::u64);
  std::vector<ir::Expression> steps;
  ir::Expression output = ir::reusable(
      program_, *current_,
      ir::convert(types_.pointer(word, {ir::Space::global}), std::move(operands.back())), steps);
  operands.back() = output;
  ir::Expression request = request_child(
      "koine_capture_profile",
      payload_of(program_, ir::list(ir::zero(word), ir::zero(word), std::move(output))),
      std::move(operands), [&](ir::Function& child, const ir::Expression& payload) {
        child.name = module::profile_child_name;
        for (const std::uint32_t time : {0U, 1U}) {
          child.body.push_back(ir::evaluate(
              ir::assign(ir::index(ir::load(ir::member(payload, 2)), ir::constant(word, time)),
                         ir::load(ir::member(payload, time)))));
        }
      });
  return ir::after(std::move(steps), ir::convert(types_.void_type(), std::move(request)));
}

/// Makes a child, and calls `name(operands..., child's number, payload's words, their count)`.
ir::Expression Importer::request_child(
    const std::string& name, ir::Expression payload, std::vector<ir::Expression> operands,
    const std::function<void(ir::Function&, const ir::Expression&)>& define) {
  const ir::Type* word = types_.scalar(Scalar::u64);
  const auto word_count = static_cast<std::uint32_t>(payload.type->size() / word->size());
  // The child table aligns a payload only to words.
  const ir::Type* words = program_.box_for(types_.array(word, word_count));

  ir::Function& child = program_.add_function({.name = current_->name + "_child",
                                               .result = types_.void_type(),
                                               .role = ir::Function::Role::child,
                                               .origin = origin_,
                                               .where = current_->where,
                                               .payload_words = word_count});
  ir::Variable* row = program_.ambient(ir::Provided::child_payload, "payload_words",
                                       types_.pointer(word, {ir::Space::global, true}));
  ir::Variable* received = program_.add_variable("payload", payload.type);
  // Word by word, since Mesa 22.3 miscompiles the copy of a struct.
  ir::Expression stored = ir::node(ir::Aggregate{}, words->record->fields[0].type);
  for (std::uint32_t i = 0; i < word_count; ++i)
    stored.operands.push_back(ir::load(ir::index(ir::value_of(row), ir::constant(word, i))));
  child.body.push_back(
      ir::declare(received, ir::reinterpret(payload.type, ir::boxed(program_, std::move(stored)))));
  define(child, ir::place_of(received));

  const ir::Type* count = types_.scalar(Scalar::u32);
  operands.push_back(ir::constant(count, linkage_.add_child(child)));
  operands.push_back(ir::decay(
      types_,
      ir::member(ir::node(ir::Temporary{}, words, ir::reinterpret(words, std::move(payload))), 0)));
  operands.push_back(ir::constant(count, word_count));
  return ir::builtin(name, types_.scalar(Scalar::i32), std::move(operands));
}

}  // namespace koine::compiler
