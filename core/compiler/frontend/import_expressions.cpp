#include <clang/AST/ExprCXX.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include "compiler/frontend/clang_builtins.hpp"
#include "compiler/frontend/free_names.hpp"
#include "compiler/frontend/linkage.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/limits.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

ir::BinaryOp binary_op(clang::BinaryOperatorKind kind) {
  using ir::BinaryOp;
  switch (kind) {
    case clang::BO_Mul: return BinaryOp::multiply;
    case clang::BO_Div: return BinaryOp::divide;
    case clang::BO_Rem: return BinaryOp::remainder;
    case clang::BO_Add: return BinaryOp::add;
    case clang::BO_Sub: return BinaryOp::subtract;
    case clang::BO_Shl: return BinaryOp::shift_left;
    case clang::BO_Shr: return BinaryOp::shift_right;
    case clang::BO_And: return BinaryOp::bit_and;
    case clang::BO_Xor: return BinaryOp::bit_xor;
    case clang::BO_Or: return BinaryOp::bit_or;
    case clang::BO_LT: return BinaryOp::less;
    case clang::BO_GT: return BinaryOp::greater;
    case clang::BO_LE: return BinaryOp::less_equal;
    case clang::BO_GE: return BinaryOp::greater_equal;
    case clang::BO_EQ: return BinaryOp::equal;
    case clang::BO_NE: return BinaryOp::not_equal;
    case clang::BO_LAnd: return BinaryOp::logical_and;
    case clang::BO_LOr: return BinaryOp::logical_or;
    default: ir::report_bug("an unknown binary operator");
  }
}

bool is_void_pointer(const ir::Type* type) {
  return type->is_pointer() && type->element->is_void();
}

/// Drivers take arithmetic on `void*` as on bytes.
ir::Expression with_sized_pointee(ir::Types& types, ir::Expression pointer) {
  if (!is_void_pointer(pointer.type)) return pointer;
  const ir::Type* bytes = types.pointer(types.scalar(Scalar::i8), pointer.type->pointee);
  return ir::convert(bytes, std::move(pointer));
}

bool is_truth(const ir::Expression& value) {
  if (const auto* binary = value.as<ir::Binary>()) return ir::yields_truth(binary->op);
  return value.is<ir::Unary>() && value.as<ir::Unary>()->op == ir::UnaryOp::logical_not;
}

/// Only the bits of a `half` reach the vendor's compiler, which would take -0 for true.
ir::Expression testable(ir::Types& types, ir::Expression value) {
  // Passes know a comparison as C has it, without the `bool` of C++.
  if (value.is<ir::Convert>() && value.type->is(Scalar::boolean) && is_truth(value[0])) {
    value.become(value.take(0));
  }
  if (!value.type->is_half()) return value;
  ir::Expression nothing = ir::constant(value.type, 0);
  return ir::compare(types, ir::BinaryOp::not_equal, std::move(value), std::move(nothing));
}

/// C++ has operators on `bool` and other narrow integers. The tree, as C, has them on `int`.
const ir::Type* as_in_c(ir::Types& types, const ir::Type* type) {
  const bool is_narrow = type->is_scalar() && type->is_integer() && type->lane_bits() < 32;
  return is_narrow ? types.scalar(Scalar::i32) : type;
}

/// What is left of an access to an object of no size.
std::vector<ir::Expression> only_address(ir::Types& types, ir::Expression object) {
  if (ir::is_repeatable(object)) return {};
  return ir::list(ir::address_of(types, std::move(ir::whole_object(object))));
}

}  // namespace

ir::Expression Importer::expression(const clang::Expr* source, Use use) {
  source = source->IgnoreParens();
  // A cast adds no depth that the user could count.
  std::optional<Nesting> nesting;
  if (!llvm::isa<clang::ImplicitCastExpr>(source)) {
    nesting.emplace(*this, chain_depth_, limits::chain_depth, source->getExprLoc(),
                    "operators and calls");
  }
  std::optional<ir::Expression> of_cpp = is_cpp_ ? cpp_expression(source, use) : std::nullopt;
  ir::Expression imported = of_cpp ? std::move(*of_cpp) : unlocated(source);
  // The token is enough for a diagnostic; only statements need their lines, which take time to
  // find.
  if (!imported.where && origin_ == ir::Origin::user)
    imported.where = {.token = source->getExprLoc().getRawEncoding(), .unit = number_};
  return imported;
}

ir::Expression Importer::value(const clang::Expr* source) {
  ir::Expression imported = expression(source, Use::value);
  if (imported.type->is_array()) return ir::decay(types_, std::move(imported));
  if (imported.type->is_void() && imported.is<ir::Dereference>()) {
    return ir::convert(imported.type, imported.take(0));
  }
  return ir::as_value(std::move(imported));
}

ir::Expression Importer::place(const clang::Expr* source) {
  ir::Expression imported = expression(source);
  if (const auto* chosen = imported.as<ir::Swizzle>()) {
    if (std::set(chosen->lanes().begin(), chosen->lanes().end()).size() != chosen->count) {
      refuse(source->getExprLoc(),
             "this writes to the padding of a swizzle: name the lanes to write");
    }
  }
  return ir::is_place(imported) ? std::move(imported) : in_temporary(std::move(imported));
}

ir::Expression Importer::condition(const clang::Expr* source) {
  return testable(types_, value(source));
}

ir::Expression Importer::unlocated(const clang::Expr* source) {
  using clang::Stmt;
  using llvm::cast;
  if (source->getType()->isBlockPointerType()) return block_value(source);
  switch (source->getStmtClass()) {
    case Stmt::IntegerLiteralClass:
    case Stmt::FloatingLiteralClass:
    case Stmt::CharacterLiteralClass:
    case Stmt::CXXBoolLiteralExprClass:
    case Stmt::UnaryExprOrTypeTraitExprClass:
    case Stmt::OffsetOfExprClass:
    case Stmt::TypeTraitExprClass:
      if (auto constant = folded(source)) return std::move(*constant);
      break;
    case Stmt::SourceLocExprClass: {
      const clang::APValue known =
          cast<clang::SourceLocExpr>(source)->EvaluateInContext(context_, nullptr);
      if (known.isInt()) return literal(known, type_of(source));
      if (const auto* text = known.getLValueBase().dyn_cast<const clang::Expr*>())
        return ir::convert(type_of(source), value(text));
      break;
    }
    case Stmt::DeclRefExprClass:
      if (llvm::isa<clang::VarDecl>(cast<clang::DeclRefExpr>(source)->getDecl())) {
        return reference(cast<clang::DeclRefExpr>(source));
      }
      if (auto enumerator = folded(source)) return std::move(*enumerator);
      break;
    case Stmt::StringLiteralClass:
      return ir::place_of(string_constant(cast<clang::StringLiteral>(source)));
    case Stmt::PredefinedExprClass:
      return expression(cast<clang::PredefinedExpr>(source)->getFunctionName());
    case Stmt::ConstantExprClass:
    case Stmt::ExprWithCleanupsClass:
      return expression(cast<clang::FullExpr>(source)->getSubExpr());
    case Stmt::MaterializeTemporaryExprClass:
      return in_temporary(value(cast<clang::MaterializeTemporaryExpr>(source)->getSubExpr()));
    case Stmt::CompoundLiteralExprClass: {
      const auto* literal = cast<clang::CompoundLiteralExpr>(source);
      if (literal->isFileScope()) return ir::place_of(static_literal(literal));
      return in_temporary(initializer(literal->getInitializer(), type_of(source), false));
    }
    case Stmt::InitListExprClass: return initializer_list(cast<clang::InitListExpr>(source), false);
    case Stmt::ImplicitCastExprClass:
    case Stmt::BuiltinBitCastExprClass:
    case Stmt::CStyleCastExprClass: return this->cast(cast<clang::CastExpr>(source));
    case Stmt::AsTypeExprClass: {
      ir::Expression bits = value(cast<clang::AsTypeExpr>(source)->getSrcExpr());
      if (bits.type->is_pointer()) bits = ir::convert(types_.scalar(Scalar::u64), std::move(bits));
      return ir::reinterpret(type_of(source), std::move(bits));
    }
    case Stmt::ConvertVectorExprClass:
      return ir::convert(type_of(source),
                         value(cast<clang::ConvertVectorExpr>(source)->getSrcExpr()));
    case Stmt::ShuffleVectorExprClass:
      if (auto constant = folded(source)) return std::move(*constant);
      return shuffled_vectors(cast<clang::ShuffleVectorExpr>(source));
    case Stmt::UnaryOperatorClass: return unary(cast<clang::UnaryOperator>(source));
    case Stmt::BinaryOperatorClass:
    case Stmt::CompoundAssignOperatorClass: return binary(cast<clang::BinaryOperator>(source));
    case Stmt::ConditionalOperatorClass:
    case Stmt::BinaryConditionalOperatorClass:
      return conditional(cast<clang::AbstractConditionalOperator>(source));
    case Stmt::OpaqueValueExprClass:
      return ir::value_of(opaque_values_.at(cast<clang::OpaqueValueExpr>(source)));
    case Stmt::ArraySubscriptExprClass: return subscript(cast<clang::ArraySubscriptExpr>(source));
    case Stmt::MemberExprClass: return member(cast<clang::MemberExpr>(source));
    case Stmt::ExtVectorElementExprClass: return swizzle(cast<clang::ExtVectorElementExpr>(source));
    case Stmt::CallExprClass: return call(cast<clang::CallExpr>(source));
    case Stmt::StmtExprClass: return statement_expression(cast<clang::StmtExpr>(source));
    case Stmt::DesignatedInitUpdateExprClass:
      return overridden(cast<clang::DesignatedInitUpdateExpr>(source));
    default: break;
  }
  refuse(source->getExprLoc(),
         "this expression is a compiler's extension and outside Koine's dialect: write it in C99, "
         "with the built-in functions");
}

ir::Expression Importer::cast(const clang::CastExpr* source) {
  const clang::Expr* operand = source->getSubExpr();
  const ir::Type* type = type_of(source);
  switch (source->getCastKind()) {
    case clang::CK_LValueToRValue: {
      ir::Expression object = expression(operand, Use::value);
      if (has_no_size(source->getType()) && ir::is_place(object))
        return ir::after(only_address(types_, std::move(object)), ir::zero(type));
      return object.is<ir::Temporary>() ? object.take(0) : ir::as_value(std::move(object));
    }
    case clang::CK_ArrayToPointerDecay: {
      ir::Expression first = ir::decay(types_, place(operand));
      // A `constexpr` table that is only subscripted has moved there.
      if (is_cpp_ && first.type->pointee.space == ir::Space::constant) return first;
      return ir::convert(type, std::move(first));
    }
    case clang::CK_NullToPointer:
    case clang::CK_ZeroToOCLOpaqueType: return ir::zero(type);
    case clang::CK_PointerToIntegral: {
      // As in the usual `offsetof`, which must not gain an address space's tag.
      clang::Expr::EvalResult known;
      if (!operand->EvaluateAsRValue(known, context_) || known.HasSideEffects ||
          !known.Val.isLValue() || known.Val.getLValueBase()) {
        break;
      }
      return ir::constant(type, known.Val.getLValueOffset().getQuantity());
    }
    case clang::CK_IntToOCLSampler: return sampler(operand);
    case clang::CK_BooleanToSignedIntegral: {
      const ir::Type* wide = types_.scalar(Scalar::i32);
      return ir::convert(
          type, ir::node(ir::Unary{ir::UnaryOp::negate}, wide, ir::convert(wide, value(operand))));
    }
    case clang::CK_FloatingToIntegral: {
      ir::Expression real = value(operand);
      if (auto constant = saturated_constant(source, real)) return std::move(*constant);
      return ir::convert(type, std::move(real));
    }
    case clang::CK_LValueToRValueBitCast: return ir::reinterpret(type, value(operand));
    case clang::CK_BitCast:
      if (!type->is_pointer()) return ir::reinterpret(type, value(operand));
      break;
    case clang::CK_NoOp:
      if (source->isGLValue()) return expression(operand);
      break;
    case clang::CK_ToUnion:
      if (const auto field = field_number(source->getTargetUnionField()))
        return ir::node(ir::Aggregate{*field}, type, value(operand));
      return ir::zero(type);
    default: break;
  }
  return ir::convert(type, value(operand));
}

/// What `saturate_casts` would make of literals, so that it stays a constant.
std::optional<ir::Expression> Importer::saturated_constant(const clang::CastExpr* source,
                                                           const ir::Expression& operand) {
  llvm::APFloat real{0.0};
  if (ir::any_node(operand, &ir::Expression::is<ir::Reference>) ||
      !source->getSubExpr()->EvaluateAsFloat(real, context_)) {
    return std::nullopt;
  }
  const ir::Type* type = type_of(source);
  llvm::APSInt whole{std::max(type->lane_bits(), 32U), !type->is_signed()};
  bool is_exact = false;
  real.convertToInteger(whole, llvm::APFloat::rmTowardZero, &is_exact);
  return literal(clang::APValue{whole}, type);
}

ir::Expression Importer::unary(const clang::UnaryOperator* source) {
  const clang::Expr* operand = source->getSubExpr();
  const ir::Type* type = type_of(source);
  switch (source->getOpcode()) {
    case clang::UO_AddrOf: return ir::convert(type, ir::address_of(types_, place(operand)));
    case clang::UO_Deref: return with_alignment_of(source, ir::dereference(value(operand)));
    case clang::UO_Plus: return value(operand);
    case clang::UO_Not: return ir::node(ir::Unary{ir::UnaryOp::complement}, type, value(operand));
    case clang::UO_LNot:
      return ir::convert(type, ir::node(ir::Unary{ir::UnaryOp::logical_not}, as_in_c(types_, type),
                                        condition(operand)));
    case clang::UO_Minus:
      if (llvm::isa<clang::IntegerLiteral, clang::FloatingLiteral>(operand)) return *folded(source);
      return ir::node(ir::Unary{ir::UnaryOp::negate}, type, value(operand));
    default: break;
  }
  if (!source->isIncrementDecrementOp()) {
    refuse(source->getExprLoc(), "complex numbers are outside OpenCL C: use float2");
  }
  const ir::Type* step_type =
      type->is_pointer() ? types_.scalar(Scalar::i32) : as_in_c(types_, type);
  const ir::Update operation{
      .op = source->isIncrementOp() ? ir::BinaryOp::add : ir::BinaryOp::subtract,
      .form = source->isPrefix() ? ir::Update::Form::prefix : ir::Update::Form::postfix,
      .computed_in = type->is_pointer() ? type : step_type,
  };
  if (type->is_pointer() && has_no_size(operand->getType()->getPointeeType()))
    return value(operand);
  return update(operation, place(operand), ir::constant(step_type, 1));
}

/// Long chains recurse through this, so the rest keeps its large frame out of the way.
ir::Expression Importer::binary(const clang::BinaryOperator* source) {
  const ir::Type* type = type_of(source);
  ir::Expression left = source->isAssignmentOp() ? place(source->getLHS())
                        : source->isCommaOp()    ? discarded(source->getLHS())
                                                 : value(source->getLHS());
  return combined(source, type, std::move(left), value(source->getRHS()));
}

ir::Expression Importer::combined(const clang::BinaryOperator* source, const ir::Type* type,
                                  ir::Expression left, ir::Expression right) {
  const clang::BinaryOperatorKind kind = source->getOpcode();
  const bool may_fuse =
      source->getFPFeaturesInEffect(context_.getLangOpts()).allowFPContractWithinStatement();
  if (kind == clang::BO_Comma) {
    return ir::after(left.is<ir::Sequence>() ? std::move(left.operands) : ir::list(std::move(left)),
                     std::move(right));
  }
  if (kind == clang::BO_Assign && has_no_size(source->getType())) {
    std::vector<ir::Expression> steps = only_address(types_, std::move(left));
    steps.insert(steps.begin(), std::move(right));
    return ir::after(std::move(steps), ir::zero(type));
  }
  if (type->is_pointer()) {
    left = steps_of(source->getRHS(), std::move(left));
    right = steps_of(source->getLHS(), std::move(right));
  }
  if (kind == clang::BO_Assign)
    return ir::assign(std::move(left), ir::convert(type, std::move(right)));
  if (const auto* compound = llvm::dyn_cast<clang::CompoundAssignOperator>(source)) {
    const ir::Update operation{
        .op = binary_op(clang::BinaryOperator::getOpForCompoundAssignment(kind)),
        .may_fuse = may_fuse,
        .computed_in = this->type(compound->getComputationResultType(), source->getExprLoc()),
    };
    return update(operation, std::move(left), std::move(right));
  }

  const ir::BinaryOp op = binary_op(kind);
  if (ir::is_logical(op)) {
    left = testable(types_, std::move(left));
    right = testable(types_, std::move(right));
  } else if (ir::yields_truth(op)) {
    const ir::Type* compared = as_in_c(types_, left.type);
    left = ir::convert(compared, std::move(left));
    right = ir::convert(compared, std::move(right));
  } else if (left.type->is_pointer() || right.type->is_pointer()) {
    return ir::convert(type, pointer_arithmetic(op, std::move(left), std::move(right)));
  } else if (type->is_vector()) {
    // Clang leaves a vector shift's count in a type of its own.
    left = ir::convert(type, std::move(left));
    right = ir::convert(type, std::move(right));
  }
  return ir::convert(type, ir::node(ir::Binary{op, may_fuse}, as_in_c(types_, type),
                                    std::move(left), std::move(right)));
}

ir::Expression Importer::pointer_arithmetic(ir::BinaryOp op, ir::Expression left,
                                            ir::Expression right) {
  if (!left.type->is_pointer()) std::swap(left, right);
  left = with_sized_pointee(types_, std::move(left));
  const ir::Type* type = left.type;
  if (right.type->is_pointer()) {
    // A difference between a named space and the generic one is taken in the generic one.
    if (right.type->is_generic_pointer()) type = types_.moved_to(type, ir::Space::generic);
    return ir::node(ir::Binary{op}, types_.scalar(Scalar::i64), ir::convert(type, std::move(left)),
                    ir::convert(type, std::move(right)));
  }
  return ir::node(ir::Binary{op}, type, std::move(left), std::move(right));
}

ir::Expression Importer::update(ir::Update operation, ir::Expression target,
                                ir::Expression operand) {
  const ir::Type* type = target.type;
  if (is_void_pointer(type)) {
    operation.computed_in = types_.pointer(types_.scalar(Scalar::i8), type->pointee);
  } else if (type->is_vector() || (!type->is_pointer() && !ir::is_shift(operation.op))) {
    operand = ir::convert(operation.computed_in, std::move(operand));
  }
  return ir::node(operation, type, std::move(target), std::move(operand));
}

ir::Expression Importer::conditional(const clang::AbstractConditionalOperator* source) {
  std::vector<ir::Expression> steps;
  if (const auto* short_form = llvm::dyn_cast<clang::BinaryConditionalOperator>(source)) {
    if (current_ == nullptr) refuse(source->getExprLoc(), "write out both choices of '?:' here");
    ir::Expression common = value(short_form->getCommon());
    ir::Variable* saved = program_.add_temporary(*current_, "tested", common.type);
    opaque_values_[short_form->getOpaqueValue()] = saved;
    steps.push_back(ir::assign(ir::place_of(saved), std::move(common)));
  }
  const ir::Type* type = as_in_c(types_, type_of(source));
  ir::Expression test = condition(source->getCond());
  ir::Expression then = ir::convert(type, value(source->getTrueExpr()));
  ir::Expression otherwise = ir::convert(type, value(source->getFalseExpr()));
  return ir::after(std::move(steps),
                   ir::convert(type_of(source), ir::conditional(std::move(test), std::move(then),
                                                                std::move(otherwise))));
}

ir::Expression Importer::subscript(const clang::ArraySubscriptExpr* source) {
  if (!source->getBase()->getType()->isVectorType()) {
    ir::Expression pointer = with_sized_pointee(types_, value(source->getBase()));
    ir::Expression position = steps_of(source->getBase(), value(source->getIdx()));
    return with_alignment_of(source, ir::index(std::move(pointer), std::move(position)));
  }
  // `v[i]` is not OpenCL C, but every driver built on Clang takes it.
  ir::Expression vector = place(source->getBase());
  ir::Expression position = value(source->getIdx());
  if (const auto* lane = position.as<ir::Integer>(); lane && lane->bits < vector.type->lanes()) {
    return ir::swizzle(types_, std::move(vector),
                       std::array{static_cast<std::uint8_t>(lane->bits)});
  }
  if (vector.is<ir::Swizzle>()) {
    refuse(source->getExprLoc(), "a swizzle has no subscript: copy it to a variable first");
  }
  const ir::Type* lanes = types_.pointer(vector.type->element, ir::qualifiers_of(vector));
  return ir::index(ir::convert(lanes, ir::address_of(types_, std::move(vector))),
                   std::move(position));
}

ir::Expression Importer::member(const clang::MemberExpr* source) {
  const clang::Expr* base = source->getBase();
  const auto* field = llvm::cast<clang::FieldDecl>(source->getMemberDecl());
  const std::optional<std::uint32_t> number = field_number(field);
  // An array is only reached through its address, so the record around it needs one.
  ir::Expression record = source->isArrow() ? ir::dereference(value(base))
                          : source->getType()->isArrayType() || !number ? place(base)
                                                                        : expression(base);
  if (number) return as_declared_here(source, ir::member(std::move(record), *number));

  const ir::Qualifiers outer = ir::qualifiers_of(record);
  const std::uint64_t offset = context_.getFieldOffset(field) / 8;
  // Mesa 22.3 loses an offset in bytes from a struct that begins with a byte.
  const bool is_at_end = offset != 0 && offset == record.type->size();
  const ir::Type* step = is_at_end ? record.type : types_.scalar(Scalar::u8);
  ir::Expression bytes = ir::arithmetic(
      types_, ir::BinaryOp::add,
      ir::convert(types_.pointer(step, outer), ir::address_of(types_, std::move(record))),
      ir::constant(types_.scalar(Scalar::i64), is_at_end ? 1 : static_cast<std::int64_t>(offset)));
  const ir::Type* type = type_of(source);
  if (type->is_array()) type = types_.array(type->element, 1);
  return ir::dereference(ir::convert(types_.pointer(type, outer), std::move(bytes)));
}

ir::Expression Importer::swizzle(const clang::ExtVectorElementExpr* source) {
  llvm::SmallVector<std::uint32_t, 16> chosen;
  source->getEncodedElementAccess(chosen);
  const std::vector<std::uint8_t> lanes(chosen.begin(), chosen.end());
  ir::Expression vector =
      source->isArrow() ? ir::dereference(value(source->getBase())) : expression(source->getBase());
  return ir::swizzle(types_, vector.is<ir::Temporary>() ? vector.take(0) : std::move(vector),
                     lanes);
}

ir::Expression Importer::call(const clang::CallExpr* source) {
  const clang::FunctionDecl* callee = source->getDirectCallee();
  if (callee == nullptr) return block_call(source);
  const std::string name = callee->getNameAsString();
  if (name == "enqueue_kernel" && callee->getBuiltinID() != 0) return enqueue_kernel(source);
  if (name == active_assertion) return assertion(source);
  if (name == idle_assertion)
    return ir::convert(types_.void_type(), ir::zero(types_.scalar(Scalar::i32)));
  if (name.starts_with(amd_builtin_prefix) && !callee->isDefined() && current_ != nullptr)
    return amd_builtin(source, name);
  if (name.starts_with("__builtin_") && !callee->isDefined()) return clang_builtin(source, name);

  if (!is_builtin(callee)) {
    return as_declared_here(source, user_call(callee, {}, {source->getArgs(), source->getNumArgs()},
                                              source->getBeginLoc()));
  }

  std::vector<ir::Expression> operands;
  operands.reserve(source->getNumArgs());
  for (const clang::Expr* argument : source->arguments()) operands.push_back(value(argument));
  if (auto special = opaque_call(source, name, operands)) return std::move(*special);
  return ir::builtin(name, type_of(source), std::move(operands));
}

bool Importer::is_builtin(const clang::FunctionDecl* callee) {
  if (origin_ != ir::Origin::user) return true;
  if (callee->isDefined() || callee->isCXXClassMember() || callee->getIdentifier() == nullptr)
    return false;
  // Clang makes a declaration of its own for each call of `to_global` and its kin.
  const clang::FunctionDecl* first = callee->getCanonicalDecl();
  if (first->isImplicit()) return true;
  return linkage_.definition_of(*callee).importer == nullptr &&
         (callee->getIdentifier()->getBuiltinID() != 0 ||
          context_.getSourceManager().isInSystemHeader(first->getLocation()));
}

/// `hidden` are the operands that stand before the arguments: `this`, and the result's address.
ir::Expression Importer::user_call(const clang::FunctionDecl* callee,
                                   std::vector<ir::Expression> hidden,
                                   llvm::ArrayRef<const clang::Expr*> arguments,
                                   clang::SourceLocation where) {
  std::vector<ir::Expression> operands = std::move(hidden);
  const std::size_t first = operands.size();
  for (unsigned i = 0; i < arguments.size(); ++i) {
    operands.push_back(i < callee->getNumParams() ? argument(arguments[i], callee->getParamDecl(i))
                                                  : value(arguments[i]));
  }
  ir::Function* imported = function(callee, where);
  if (operands.size() != imported->parameters.size()) {
    refuse(where, formatted("'{}' is defined with {} parameters", callee->getNameAsString(),
                            imported->parameters.size()));
  }
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const ir::Type* wanted = imported->parameters[i]->type;
    if (i >= first && (!callee->isDefined() || callee->isWeak()) &&
        !can_be_linked(operands[i].type, wanted)) {
      refuse(arguments[i - first]->getExprLoc(),
             formatted("this has the type '{}', but '{}' is defined to take '{}'",
                       linked_type_name(operands[i].type), callee->getNameAsString(),
                       linked_type_name(wanted)));
    }
    operands[i] = as_linked(wanted, std::move(operands[i]));
  }
  return ir::call(imported, std::move(operands));
}

ir::Expression Importer::assertion(const clang::CallExpr* source) {
  const clang::Expr* tested = source->getArg(0)->IgnoreImpCasts();
  const clang::SourceManager& sources = context_.getSourceManager();
  std::string text =
      clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(tested->getSourceRange()),
                                  sources, context_.getLangOpts())
          .str();
  if (text.empty()) {
    llvm::raw_string_ostream expanded{text};
    tested->printPretty(expanded, nullptr, context_.getPrintingPolicy());
  }
  return ir::builtin(text.insert(0, ir::assertion_prefix), types_.void_type(),
                     ir::list(value(source->getArg(0))));
}

/// `({ ... })` as macros use it: declarations and expressions, one after another.
ir::Expression Importer::statement_expression(const clang::StmtExpr* source) {
  std::vector<ir::Expression> steps;
  for (ir::Statement& statement : block(source->getSubStmt())) {
    auto* declaration = statement.as<ir::Declare>();
    if (auto* evaluation = statement.as<ir::Evaluate>()) {
      steps.push_back(std::move(evaluation->value));
    } else if (declaration != nullptr && !declaration->variable->type->is_array()) {
      current_->temporaries.push_back(declaration->variable);
      if (!declaration->value) continue;
      steps.push_back(
          ir::assign(ir::place_of(declaration->variable), std::move(*declaration->value)));
    } else {
      refuse(source->getBeginLoc(),
             "control flow and arrays inside an expression are a compiler's extension and outside "
             "Koine's dialect: write a function");
    }
  }
  if (steps.empty()) steps.push_back(ir::zero(types_.scalar(Scalar::i32)));
  if (steps.back().type->is_void() && !source->getType()->isVoidType()) {
    refuse(source->getBeginLoc(),
           "a destructor inside '({ })' is outside Koine's dialect: write a lambda");
  }
  ir::Expression last = ir::convert(type_of(source), std::move(steps.back()));
  steps.pop_back();
  return ir::after(std::move(steps), std::move(last));
}

}  // namespace koine::compiler
